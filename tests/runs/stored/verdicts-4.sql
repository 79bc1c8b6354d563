-- A database as schema version 4 wrote it. Every later release must open it.
BEGIN TRANSACTION;
CREATE TABLE answers (key TEXT PRIMARY KEY, content TEXT NOT NULL, bare TEXT NOT NULL DEFAULT '');
INSERT INTO "answers" VALUES('e9c9cd138c78b27ed2f264f3e45ff711cf7ecb005654f3f4e4a3e35e69e08dd8','{"id": "a", "question": "What happens?", "answer": "Lakes freeze. Ponds thaw.", "chunks": [{"text": "Lakes freeze.", "title": "Guide"}]}','cf37d24ab5e1b6375345a4dafa9bc7ff19c799426261efc90f922490cdb1a4d9');
CREATE TABLE browsers (id TEXT PRIMARY KEY, reviewer TEXT NOT NULL);
INSERT INTO "browsers" VALUES('5d0c3a8e41b7496f8a2e6c19d47b0f35','first');
CREATE TABLE corrections (answer TEXT PRIMARY KEY, content TEXT NOT NULL);
INSERT INTO "corrections" VALUES('e9c9cd138c78b27ed2f264f3e45ff711cf7ecb005654f3f4e4a3e35e69e08dd8','{"id": "a", "question": "What happens?", "answer": "Lakes freeze.", "chunks": [{"text": "Lakes freeze.", "title": "Guide"}]}');
CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "preferences" VALUES('store','ec12cf732e5381684c111a04539f477b');
CREATE TABLE stamps (answer TEXT PRIMARY KEY, stamp INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "stamps" VALUES('e9c9cd138c78b27ed2f264f3e45ff711cf7ecb005654f3f4e4a3e35e69e08dd8',-8457579860684992902);
CREATE TABLE undone (answer TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (answer, id));
INSERT INTO "undone" VALUES('cf37d24ab5e1b6375345a4dafa9bc7ff19c799426261efc90f922490cdb1a4d9','fba4a4e6c240423fa5d847654c2b2f4f');
CREATE TABLE verdicts (
            answer TEXT NOT NULL REFERENCES answers (key),
            first INTEGER NOT NULL, last INTEGER NOT NULL, ruling TEXT NOT NULL,
            reviewer TEXT NOT NULL, note TEXT NOT NULL, signature TEXT NOT NULL, at TEXT NOT NULL, id TEXT NOT NULL,
            store TEXT NOT NULL, words TEXT NOT NULL, settles TEXT NOT NULL, draw TEXT NOT NULL, early INTEGER NOT NULL DEFAULT 0, carried INTEGER NOT NULL DEFAULT 0, renamed TEXT NOT NULL DEFAULT '',
            PRIMARY KEY (answer, id)
        );
INSERT INTO "verdicts" VALUES('e9c9cd138c78b27ed2f264f3e45ff711cf7ecb005654f3f4e4a3e35e69e08dd8',14,25,'not-backed','first','not in the guide','scorer:overlap|model:none|threshold:0.5|version:0.1.0','2026-12-25T06:28:58.143138+00:00','f436b3bcff284efb8dfdec48cd3eda18','ec12cf732e5381684c111a04539f477b','[]','[]','null',1,0,'');
CREATE INDEX answers_by_bare ON answers (bare);
COMMIT;
PRAGMA application_id = 1196576324;
PRAGMA user_version = 4;
