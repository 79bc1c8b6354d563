-- A database as schema version 1 wrote it. Every later release must open it.
BEGIN TRANSACTION;
CREATE TABLE answers (key TEXT PRIMARY KEY, content TEXT NOT NULL);
INSERT INTO "answers" VALUES('cf37d24ab5e1b6375345a4dafa9bc7ff19c799426261efc90f922490cdb1a4d9','{"id": "a", "question": "What happens?", "answer": "Lakes freeze. Ponds thaw.", "chunks": [{"text": "Lakes freeze.", "title": "Guide"}]}');
CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "preferences" VALUES('reviewer','first');
CREATE TABLE verdicts (
            answer TEXT NOT NULL REFERENCES answers (key),
            first INTEGER NOT NULL, last INTEGER NOT NULL, backed INTEGER NOT NULL,
            reviewer TEXT NOT NULL, note TEXT NOT NULL, signature TEXT NOT NULL, at TEXT NOT NULL, id TEXT PRIMARY KEY
        );
INSERT INTO "verdicts" VALUES('cf37d24ab5e1b6375345a4dafa9bc7ff19c799426261efc90f922490cdb1a4d9',14,25,0,'first','not in the guide','scorer:overlap|model:none|threshold:0.5|version:0.1.0','2026-12-25T06:28:58.143138+00:00','f436b3bcff284efb8dfdec48cd3eda18');
CREATE INDEX verdicts_by_answer ON verdicts (answer);
COMMIT;
PRAGMA application_id = 1196576324;
PRAGMA user_version = 1;
