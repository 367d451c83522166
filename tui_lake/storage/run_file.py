"""A run as one `.npz` file. The format is described in docs/files.md."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

import gymnasium
import numpy as np
from numpy.lib.format import write_array
from pydantic import BaseModel, ConfigDict, JsonValue
from pydantic_core import to_jsonable_python

from tui_lake.analysis.sampling import Sample
from tui_lake.config import SETTINGS, Config, Settings, WorldFile
from tui_lake.config.algorithms import ALGORITHMS
from tui_lake.config.fixed_policy import RANDOM, FixedPolicy
from tui_lake.config.limits import MAX_TABLE_CELLS
from tui_lake.config.model import MAX_EPISODES
from tui_lake.config.own_learners import OwnLearner
from tui_lake.config.request import as_json
from tui_lake.errors import InputError
from tui_lake.numpy_files import read_member, reading
from tui_lake.storage import format_1
from tui_lake.storage.atomic import writing
from tui_lake.storage.destination import check_run_name
from tui_lake.storage.learner_record import LearnerRecord
from tui_lake.storage.settings_file import safe_env
from tui_lake.storage.stored_arrays import (
    SMALL_ARRAY_BYTES,
    read_like,
    read_snapshot,
    read_without_its_model,
    require,
)
from tui_lake.training.engine import Snapshot
from tui_lake.training.guarded_engine import GuardedEngine
from tui_lake.training.history import CurvePoint, Episodes, Stages, first
from tui_lake.training.loop import Position
from tui_lake.training.run import Run, Source
from tui_lake.training.starting import new_engine
from tui_lake.version import __version__
from tui_lake.worlds.array_file import MAX_FILE_BYTES
from tui_lake.worlds.catalogue import build_world, built_in_kind, is_file, kind_of
from tui_lake.worlds.instance_file import is_absent
from tui_lake.worlds.lake_maps import is_named, lake_rows

FORMAT_VERSION = 2


class About(BaseModel):
    """The file's `about` entry: all that is not an array."""

    model_config = ConfigDict(allow_inf_nan=False)

    tui_lake: str
    gymnasium: str
    settings: dict[str, JsonValue]
    request: dict[str, JsonValue]
    map_rows: tuple[str, ...]
    source: Source
    ice_is_assumed: bool
    course_recipe: dict[str, JsonValue] = {}
    branches: tuple[tuple[int, str], ...] = ()
    own_learner: LearnerRecord | None = None
    sample: Sample | None = None
    """The score in a user's instance, which cannot be worked out again without it."""
    seconds: float
    position: Position
    origin: Position
    # For listing files without opening their worlds:
    world: str
    method: str
    success: float | None
    mean_return: float | None


def write_run(run: Run, path: Path) -> None:
    check_run_name(path)
    with writing(path) as file:
        write_archive(run, file)


def write_archive(run: Run, file: IO[bytes]) -> None:
    engine, score = run.engine, run.latest_point
    now = engine.snapshot()
    about = About(
        tui_lake=__version__,
        gymnasium=gymnasium.__version__,
        settings=_plain(run.config.values()),
        request=_plain(run.config.request),
        map_rows=run.world.map_rows,
        source=run.source,
        ice_is_assumed=run.ice_is_assumed,
        course_recipe=run.course_recipe,
        branches=run.branches,
        own_learner=LearnerRecord.of(engine.learner, engine.layout)
        if isinstance(engine, GuardedEngine)
        else None,
        sample=run.score.sample
        if not run.world.model and isinstance(run.config.env, WorldFile)
        else None,
        seconds=run.seconds,
        position=now.position,
        origin=run.origin.position,
        world=run.world.title,
        method=run.method,
        success=score.success if run.world.headline == "success" else None,
        mean_return=score.mean_return,
    )
    arrays = {
        "format_version": np.array(FORMAT_VERSION),
        "about": np.array(about.model_dump_json()),
        **now.arrays,
        **{f"origin_{name}": array for name, array in run.origin.arrays.items()},
        **{
            f"episode_{name}": array
            for name, array in first(engine.history, run.episodes)._asdict().items()
        },
        "checkpoints": np.array(run.curve_points, np.float64).reshape(-1, len(CurvePoint._fields)),
        "residuals": run.residuals,
    }
    if isinstance(run.config.env, WorldFile):
        arrays["world_file"] = np.frombuffer(run.config.env.content, np.uint8)
    if isinstance(run.config.policy, FixedPolicy):
        arrays["fixed_policy"] = np.frombuffer(run.config.policy.taken, np.bool_)
    # As numpy.savez_compressed does, but at a level that is several times quicker.
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                write_array(member, array, allow_pickle=False)


def _plain(values: Mapping[str, Any]) -> dict[str, JsonValue]:
    """A world or a policy from a file goes by its name here. Its content has its own entry."""
    return {
        name: str(value)
        if isinstance(value, WorldFile | FixedPolicy)
        else to_jsonable_python(as_json(value))
        for name, value in values.items()
    }


def is_run_file(archive: ZipFile) -> bool:
    return "format_version.npy" in archive.namelist()


def is_run_path(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with reading(path), ZipFile(path) as archive:
        return is_run_file(archive)


def read_about(path: Path) -> About:
    with reading(path), ZipFile(path) as archive:
        return _about(archive)


def is_sequel(run: Run, path: Path) -> bool:
    """Whether a run that was opened from this file is still of its world and its learner."""
    with reading(path), ZipFile(path) as archive:
        was = _config(archive, about := _about(archive), str(run.config.env))
    names = ["method", *(name for name in SETTINGS if SETTINGS[name].group == "World")]
    by_a_learner = about.source == "trained" or about.position.steps > 0
    return by_a_learner and all(getattr(was, name) == getattr(run.config, name) for name in names)


def read_run(
    archive: ZipFile, named_env: str | WorldFile | None, own: OwnLearner | None = None
) -> Run:
    """`named_env` and `own` are the world and the learner that the user vouches for."""
    about = _about(archive)
    config = _config(archive, about, named_env, own)
    world = build_world(config)

    episodes = about.position.episodes
    require(0 <= about.origin.episodes <= episodes <= MAX_EPISODES, "the episode count")
    require(0 <= about.origin.steps <= about.position.steps < 2**60, "the step count")
    kind = Stages if config.plans else Episodes
    history = kind(
        *(
            read_like(archive, f"episode_{name}", np.broadcast_to(array, episodes))
            for name, array in kind.empty(1)._asdict().items()
        )
    )
    # A run goes on as it began, with real steps or sampled ones, if its world still allows that.
    was_stepped = "env_log.npy" in archive.namelist()
    engine = new_engine(config, world, np.zeros(world.shape), history, stepped=was_stepped)
    if engine.stepped == was_stepped:
        origin = read_snapshot(archive, "origin_", about.origin, engine)
        now = read_snapshot(archive, "", about.position, engine)
        engine.restore(_between_episodes(now) if is_absent(world) else now)
    else:
        engine.restore(read_without_its_model(archive, about.position, engine))
        origin = engine.snapshot()

    points = read_member(archive, "checkpoints", 8 * len(CurvePoint._fields) * (episodes + 1000))
    require(not np.isinf(points).any(), "the score curve")
    # Format 1 has no columns for an interval, which is then undefined.
    curve_points = [CurvePoint(int(row[0]), int(row[1]), *row[2:]) for row in points.tolist()]
    if points.shape[1] < len(CurvePoint._fields):  # Nor had it one for backups.
        each_step = engine.backups / max(about.position.steps, 1)
        curve_points = [point._replace(backups=point.steps * each_step) for point in curve_points]
    residuals = (
        read_member(archive, "residuals", SMALL_ARRAY_BYTES + 8 * episodes)
        .astype(np.float64)
        .ravel()
    )
    require(np.isfinite(residuals).all(), "the residuals")
    run = Run(
        engine,
        origin,
        about.source,
        curve_points,
        about.seconds,
        residuals,
        world.notes(),
        ice_is_assumed=about.ice_is_assumed,
        course_recipe=about.course_recipe,
        branches=about.branches,
    )
    if about.sample and is_absent(world):
        run.stored_sample = (world, run.policy.tobytes(), config.seed), about.sample
    return run


def _between_episodes(now: Snapshot) -> Snapshot:
    """With no environment to repeat its actions in, only an episode in progress is given up."""
    return now._replace(arrays={**now.arrays, "env_log": now.arrays["env_log"][:1] + 1})


def _about(archive: ZipFile) -> About:
    version = int(read_member(archive, "format_version", 8))
    if version > FORMAT_VERSION:
        raise InputError(f"it is in format {version}, from a newer tui-lake. Upgrade to open it.")
    about = json.loads(str(read_member(archive, "about", SMALL_ARRAY_BYTES)))
    return About.model_validate(format_1.upgraded_about(about) if version == 1 else about)


def _config(
    archive: ZipFile, about: About, named: str | WorldFile | None, own: OwnLearner | None = None
) -> Settings:
    """The settings as they were worked out then, whatever the presets say today."""
    stored, changes = str(about.settings["env"]), dict[str, Any]()
    # Whatever the file says, it gets no code run and no other file read.
    name, policy = str(about.settings["algorithm"]), about.settings["policy"]
    learner = own or (about.own_learner.stand_in(name) if about.own_learner else ALGORITHMS[name])
    chosen = {n: learner if n == "algorithm" else value for n, value in about.request.items()}
    request = Config(**chosen)  # Its env is used again when settings change.
    if is_file(stored):
        content = read_member(archive, "world_file", MAX_FILE_BYTES).tobytes()
        is_named_again = isinstance(named, WorldFile) and (named.name, named.content) == (
            stored,
            content,
        )
        changes["env"] = named if is_named_again else WorldFile(stored, content)
    elif (env := safe_env(stored, str(named) if named else None)) != stored or not built_in_kind(
        request.env
    ):
        changes["env"] = env
    takes = kind_of(changes.get("env", stored)).takes
    if "fixed_policy.npy" in archive.namelist():
        taken = read_member(archive, "fixed_policy", MAX_TABLE_CELLS).tobytes()
        changes["policy"] = FixedPolicy(str(policy), taken)
    else:
        require(policy in (None, RANDOM) and request.get("policy") == policy, "the settings")
    config = Settings.checked(request, takes, learner, about.settings)
    require(config.max_steps is not None, "the settings")
    # The rows in the file are the lake, whatever its name would mean today.
    if "map" in takes and not (is_named(config.map) and lake_rows(config) == about.map_rows):
        changes["map"] = about.map_rows
    return replace(config, request=Config(**{**config.request, **changes}), **changes)
