"""Training the adapter: the loss, the steps and the checkpoints."""

import random
import time
from itertools import islice

import torch
from torch.nn.functional import softplus

from grounding.judging.models.tagger import encode
from grounding.judging.scorers.windows import Mark, windows

_RATE, _WARM_UP = 5e-4, 20
_ANSWERS_A_STEP, _STEPS_A_CHECKPOINT = 3, 50
_UNMARKED = 0.2  # how often the rules' marks are withheld, so that the model also reads for itself


def pooled(odds):
    """The log-odds that some token is at fault."""
    return torch.logsumexp(2 * odds, 0) / 2


def read(network, tokenizer, items, marked=True):
    """For each window, its claims, each with its tokens' log-odds and their ranges in the answer."""
    for window in windows(items, lambda text: len(tokenizer.encode(text))):
        marks = window.marks if marked else [min(mark, Mark.CLAIM) for mark in window.marks]
        encoded = encode(tokenizer, window.sources, window.text, marks)
        odds, found = network(encoded), []
        ranges = [(window.positions[start], window.positions[end - 1] + 1) for start, end in encoded.offsets]
        for item in window.items:
            if own := [n for n, (_, end) in enumerate(ranges) if item.claim.start < end <= item.claim.end]:
                found.append((item, odds[own], [ranges[n] for n in own]))
        yield found


def loss(odds, ranges, spans):
    """A claim's cross-entropy. In a bad one, the marked tokens must also stand out from the others."""
    marked = torch.tensor([any(a < end <= b for a, b in spans) for _, end in ranges], device=odds.device)
    if not marked.any():
        return softplus(pooled(odds))
    others = 0 if marked.all() else softplus(pooled(odds[~marked]))
    return softplus(-pooled(odds)) + (softplus(-odds[marked]).mean() + others) / 2


def train(network, tokenizer, examples, answers, checkpoint):
    """Train on so many answers, going on from the checkpoint if there is one."""
    steps, done = answers // _ANSWERS_A_STEP, 0
    optimiser = torch.optim.AdamW(network.adapter.values(), _RATE, weight_decay=0.01, fused=True)
    if checkpoint.exists():
        done, weights, state = torch.load(checkpoint)
        optimiser.load_state_dict(state)
        for name, value in network.adapter.items():
            value.data.copy_(weights[name])
    examples, losses, started = islice(examples, done * _ANSWERS_A_STEP, None), [], time.monotonic()
    for step in range(done + 1, steps + 1):
        chance = random.Random(step)
        optimiser.param_groups[0]["lr"] = _RATE * min(step / _WARM_UP, 1) * (1 - (step - 1) / steps)
        for items, spans in islice(examples, _ANSWERS_A_STEP):
            for claims in filter(None, read(network, tokenizer, items, chance.random() >= _UNMARKED)):
                parts = torch.stack([loss(odds, ranges, spans) for _, odds, ranges in claims])
                (parts.sum() / 20).backward()
                losses += parts.tolist()
        torch.nn.utils.clip_grad_norm_(network.adapter.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if step % _STEPS_A_CHECKPOINT == 0 or step == steps:
            torch.save((step, network.adapter, optimiser.state_dict()), part := checkpoint.with_suffix(".part"))
            part.replace(checkpoint)
            minutes = (time.monotonic() - started) / 60
            print(f"Step {step} of {steps}: loss {sum(losses) / len(losses):.3f}, {minutes:.1f} min", flush=True)
            losses = []
