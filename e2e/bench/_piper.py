"""Speaks sentences with a Piper voice, and notes when each word ends. Runs in an environment of its own.

Usage: _piper.py VOICE FOLDER, with a JSON list of sentences as input. Writes N.f32 and N.json for each.
"""

import difflib
import importlib
import json
import sys
from pathlib import Path

from piper import PiperVoice

download = importlib.import_module("huggingface_hub").hf_hub_download
name, folder = sys.argv[1], Path(sys.argv[2])
locale, speaker, quality = name.split("-")
model, config = (
    download("rhasspy/piper-voices", f"en/{locale}/{speaker}/{quality}/{name}.onnx{suffix}") for suffix in ("", ".json")
)
voice = PiperVoice.load(model, config, include_alignments=True)
for number, sentence in enumerate(json.load(sys.stdin)):
    # espeak joins words such as "of the", so the phonemes of each word are looked for among those of the whole.
    words = [[one for part in voice.phonemize(word) for one in part] for word in sentence.split()]
    [whole] = voice.phonemize(sentence)
    [chunk] = voice.synthesize(sentence, include_alignments=True)
    ends, samples = [], 0
    for aligned in chunk.phoneme_alignments:
        samples += int(aligned.num_samples)
        ends.append(samples / chunk.sample_rate)
    spelt = [(one, index) for index, word in enumerate(words) for one in word]
    matcher = difflib.SequenceMatcher(None, [one for one, _ in spelt], whole, autojunk=False)
    word_ends = [0.0] * len(words)
    for first, second, length in matcher.get_matching_blocks():
        for step in range(length):
            if spelt[first + step][0].isalpha():
                word_ends[spelt[first + step][1]] = ends[second + step + 1]
    for index in range(1, len(words)):
        word_ends[index] = max(word_ends[index - 1 : index + 1])
    (folder / f"{number}.f32").write_bytes(chunk.audio_float_array.tobytes())
    (folder / f"{number}.json").write_text(json.dumps({"rate_hz": chunk.sample_rate, "word_ends_s": word_ends}))
