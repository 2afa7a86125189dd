"""One stage of fine-tuning, which goes on from its last checkpoint."""

import io
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from ...ml.pieces import PADDING
from ...tables.files import write_atomically
from .lessons import Exercise, Lesson
from .model import Model

_SECONDS_BETWEEN_CHECKPOINTS = 300
_SORTED_TOGETHER = 2000  # exercises; each pass of the network then gets like lengths, and little padding
_PIECES_A_PASS = 900
_PIECES_AN_ANSWER = 60  # the usual number; losses are summed and divided by this share of a step's pieces


@dataclass(frozen=True)
class Stage:
    learning_rate: float  # of the pretrained layers
    new_learning_rate: float  # of what is put on top of them
    passes: int  # of the network in one step; several let a step mix lengths, and so tasks
    warm_up: float  # a share of the steps
    last_rate: float  # the share of the rates that is left at the end


def train(model: Model, epochs: Sequence[Sequence[Exercise]], stage: Stage, checkpoint: Path) -> None:
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    model.to(device).train()
    random = np.random.default_rng(0)
    batches = [batch for exercises in epochs for batch in _batches(exercises, random)]
    steps = [batches[i : i + stage.passes] for i in range(0, len(batches), stage.passes)]
    optimizer = _optimizer(model, stage)
    rates, done = [group["lr"] for group in optimizer.param_groups], 0
    if checkpoint.exists():
        state = torch.load(checkpoint, device)
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["steps"]
    saved, losses, weights = time.monotonic(), defaultdict[str, float](float), defaultdict[str, float](float)
    progress = tqdm(steps[done:], checkpoint.stem, len(steps), initial=done, mininterval=10, smoothing=0.02)
    for step, passes in enumerate(progress, done + 1):
        pace = min(step / (stage.warm_up * len(steps) + 1), 1 - (1 - stage.last_rate) * (step - 1) / len(steps))
        for group, rate in zip(optimizer.param_groups, rates):
            group["lr"] = rate * pace
        for batch in passes:
            found = losses_of(model, batch)
            total = torch.stack([loss for loss, _ in found.values()]).sum()
            (total * _PIECES_AN_ANSWER / (_PIECES_A_PASS * stage.passes)).backward()
            for task, (loss, weight) in found.items():
                losses[task], weights[task] = 0.995 * losses[task] + loss.item(), 0.995 * weights[task] + weight
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        progress.set_postfix({task: losses[task] / weights[task] for task in losses}, refresh=False)
        if step == len(steps) or time.monotonic() - saved > _SECONDS_BETWEEN_CHECKPOINTS:
            buffer = io.BytesIO()
            torch.save({"model": model.state_dict(), "optimizer": optimizer.state_dict(), "steps": step}, buffer)
            write_atomically(checkpoint, buffer.getvalue())
            saved = time.monotonic()


def losses_of(model: Model, batch: Sequence[Exercise]) -> Mapping[str, tuple[Tensor, float]]:
    """Each task's summed loss, and the weight of its answers."""
    vectors = read(model, batch)
    offsets = np.cumsum([0, *(len(exercise.ids) for exercise in batch)])
    found = {}
    for task, scorer in model.scorers.items():
        lessons = [(exercise.lessons[task], at) for exercise, at in zip(batch, offsets) if task in exercise.lessons]
        if lessons:
            pieces = np.concatenate([lesson.questions.pieces + at for lesson, at in lessons])
            hints = np.concatenate([lesson.questions.hints for lesson, _ in lessons])
            logits = scorer(vectors, *(torch.as_tensor(own, device=vectors.device) for own in (pieces, hints)))
            found[task] = _loss(logits, [lesson for lesson, _ in lessons])
    return found


def read(model: Model, batch: Sequence[Exercise]) -> Tensor:
    """A vector for each piece of each exercise."""
    device = model.reader.projection.weight.device
    frames = [frame for exercise in batch for frame in exercise.frames()]
    width = -(-max(len(row) for row, _ in frames) // 4) * 4
    ids = torch.as_tensor(np.array([np.pad(row, (0, width - len(row)), constant_values=PADDING) for row, _ in frames]))
    with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
        vectors = model.reader(ids.to(device), (ids != PADDING).to(device))
    return vectors.flatten(0, 1)[np.concatenate([kept + i * width for i, (_, kept) in enumerate(frames)])]


def _has_bfloat16(device: torch.device) -> bool:
    """Where it is only emulated, it is far slower than float32."""
    if device.type == "cpu":
        return torch.cpu._is_avx512_bf16_supported()
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


def _loss(logits: Tensor, lessons: Sequence[Lesson]) -> tuple[Tensor, float]:
    outputs = logits.shape[1]
    leans = [np.zeros(outputs) if lesson.lean is None else lesson.lean for lesson in lessons]
    logits = logits + logits.new_tensor(np.repeat(leans, [len(lesson.questions.pieces) for lesson in lessons], axis=0))
    sizes = np.concatenate([lesson.questions.sizes for lesson in lessons]) * outputs
    table = torch.nn.utils.rnn.pad_sequence(logits.flatten().split(sizes.tolist()), True, -1e4).log_softmax(1)
    by_question = (own for lesson in lessons for own in lesson.answers)
    answers = [(question, answer) for question, own in enumerate(by_question) for answer in own]
    wrong = np.full((len(answers), table.shape[1]), -1e4)
    for row, (_, answer) in zip(wrong, answers):
        row[list(answer.places)] = 0
    chances = (table[[question for question, _ in answers]] + table.new_tensor(wrong)).logsumexp(1)
    weights = [answer.weight for _, answer in answers]
    return -chances @ chances.new_tensor(weights), sum(weights)


def _optimizer(model: Model, stage: Stage) -> torch.optim.Optimizer:
    groups: dict[float, list[Tensor]] = {}
    for name, weights in model.named_parameters():
        rate = stage.learning_rate if ".transformer." in name else stage.new_learning_rate
        if weights.requires_grad:
            groups.setdefault(rate * (10 if ".hints." in name else 1), []).append(weights)  # a hint is seldom seen
    settings = [{"params": weights, "lr": rate} for rate, weights in groups.items()]
    return torch.optim.AdamW(settings, betas=(0.9, 0.99), fused=True)


def _batches(exercises: Sequence[Exercise], random: np.random.Generator) -> list[list[Exercise]]:
    shuffled = [exercises[i] for i in random.permutation(len(exercises)).tolist()]
    runs = (shuffled[i : i + _SORTED_TOGETHER] for i in range(0, len(shuffled), _SORTED_TOGETHER))
    batches = [batch for run in runs for batch in _filled(sorted(run, key=lambda exercise: len(exercise.ids)))]
    return [batches[i] for i in random.permutation(len(batches)).tolist()]


def _filled(exercises: Sequence[Exercise]) -> Iterator[list[Exercise]]:
    batch: list[Exercise] = []
    for exercise in exercises:
        if batch and (len(batch) + 0.5) * len(exercise.ids) > _PIECES_A_PASS:
            yield batch
            batch = []
        batch.append(exercise)
    yield batch
