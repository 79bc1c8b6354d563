"""The models that are used unless the user names another."""

NLI_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
NLI_MODEL_MB = 378  # so that the page can offer it without asking the hub
EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
WRITER_MODEL = "google/flan-t5-base"
# The commits that the figures were measured with, so that a publisher's update cannot change a score.
REVISIONS = {
    NLI_MODEL: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    EMBEDDING_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9",
    WRITER_MODEL: "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
}
MULTILINGUAL_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
ENGLISH_ONLY = (
    NLI_MODEL,
    EMBEDDING_MODEL,
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0",
    "cross-encoder/nli-MiniLM2-L6-H768",
)
