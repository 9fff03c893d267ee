"""Downloads two tokenizers into a folder, and writes there what Python makes of many texts.

usage: reference.py FOLDER
"""

import json
import random
import shutil
import sys
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

# Each model's name, and the token to pad with.
MODELS = {"google-bert/bert-base-uncased": "[PAD]", "openai-community/gpt2": "<|endoftext|>"}

TEXTS = [
    "",
    " ",
    "The quick brown fox didn't jump; it's 3.14159 o'clock, isn't it?",
    "  Leading,\ttabs,\r\nnewlines\n\n and trailing   ",
    "Él comió piñas en el café. Größe, İstanbul, Łódź, cœur, ǅ.",
    "Tiếng Việt có nhiều dấu. e\u0301 a\u0308\u0323 \u0301",
    "Съешь же ещё этих мягких булок. Їжак ґедзь.",
    "Η ΟΔΟΣ προς την Αθήνα είναι μακριά.",
    "اللُّغَةُ العربية جميلة، ١٢٣.",
    "שָׁלוֹם עולם, מה נשמע?",
    "हिन्दी एक भाषा है। বাংলা ভাষা। தமிழ் மொழி.",
    "ภาษาไทยไม่มีช่องว่างระหว่างคำ",
    "我们今天学习中文。𠮷野家",
    "日本語のテキストをトークンに分けます。ｶﾞｷﾞ ＡＢＣ",
    "한국어 문장을 나눕니다.",
    "ქართული Հայերեն አማርኛ ᏣᎳᎩ བོད་ཡིག",
    "👩‍👩‍👧 🇯🇵 👍🏽 ❤️ ∀x∈ℝ ﬁ ½ 𝔘",
    "nul\0 bell\a \u00a0\u200b\u2028\ufeff\ufffd\U0010ffff",
    "[CLS] a [MASK] b[SEP] <|endoftext|>c",
    'func main() { fmt.Println("https://example.com/?q=1&r=2") }',
    "pneumonoultramicroscopic" * 6,
]


def mixed(count):
    """Joins pieces of the texts, so that scripts meet inside words."""
    rng = random.Random(1)

    def piece():
        text = rng.choice(TEXTS)
        start = rng.randint(0, len(text))
        return text[start : start + rng.randint(1, 20)]

    return ["".join(piece() for _ in range(rng.randint(1, 8))) for _ in range(count)]


def record(encoding):
    """Spells an encoding as the Go struct."""
    return {
        "IDs": encoding.ids,
        "Tokens": encoding.tokens,
        "Offsets": [{"Start": start, "End": end} for start, end in encoding.offsets],
        "WordIDs": [-1 if word is None else word for word in encoding.word_ids],
        "TypeIDs": encoding.type_ids,
        "AttentionMask": encoding.attention_mask,
        "SpecialTokensMask": encoding.special_tokens_mask,
        "Overflowing": [record(piece) for piece in encoding.overflowing],
    }


def reference(tokenizer, pad):
    texts = TEXTS + mixed(200) + [" ".join(TEXTS * 5)]
    encodings = [tokenizer.encode(text) for text in texts]
    results = {
        "Texts": texts,
        "VocabSize": tokenizer.get_vocab_size(),
        "Encoded": [record(encoding) for encoding in encodings],
        "BareIDs": [tokenizer.encode(text, add_special_tokens=False).ids for text in texts],
        "Decoded": [tokenizer.decode(e.ids, skip_special_tokens=False) for e in encodings],
        "DecodedPlain": [tokenizer.decode(e.ids) for e in encodings],
        "Pairs": [record(tokenizer.encode(*pair)) for pair in zip(TEXTS, TEXTS[1:])],
        "Pad": pad,
    }
    tokenizer.enable_truncation(24, stride=4)
    tokenizer.enable_padding(pad_token=pad, pad_id=tokenizer.token_to_id(pad))
    results["Fitted"] = [record(encoding) for encoding in tokenizer.encode_batch(TEXTS)]
    return results


def main():
    for name, pad in MODELS.items():
        folder = Path(sys.argv[1], name)
        folder.mkdir(parents=True, exist_ok=True)
        file = shutil.copyfile(hf_hub_download(name, "tokenizer.json"), folder / "tokenizer.json")
        results = reference(Tokenizer.from_file(str(file)), pad)
        (folder / "reference.json").write_text(json.dumps(results))


main()
