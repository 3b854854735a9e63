"""Answer one request of the JSON protocol. Nothing is kept in memory from one to the next."""

import secrets
from contextlib import suppress
from pathlib import Path

from bot.modes.adventure import protocol
from bot.modes.adventure.cave import ENGINE_VERSION, Cave
from bot.modes.adventure.errors import ClassicError
from bot.modes.adventure.protocol import Json, Request
from bot.modes.adventure.sessions import Checkpoint, SessionFiles, damaged, digest

# Every move replays the game, so its length bounds the cost of a move. A winning game takes about 300.
MAX_REQUESTS = 20_000


def answer(state_root: Path, raw: bytes) -> Json:
    """The reply to the request in `raw`. Every failure is a reply too."""
    request_id = None
    try:
        fields = protocol.decode(raw)
        request_id = protocol.request_id_of(fields)
        request = protocol.parse(fields)
        session = SessionFiles(state_root, request.session_id)
        with session.locked():
            return protocol.success(request.request_id, _perform(session, request))
    except ClassicError as error:
        return protocol.failure(request_id, error)
    except Exception as error:  # noqa: BLE001 - the command's boundary
        return protocol.failure(request_id, protocol.unexpected(error))


def _perform(session: SessionFiles, request: Request) -> Json:
    if request.action == "reset":
        return _reset(session, request)
    saved = session.load()
    if saved is None:
        return _without_a_game(session, request)
    answered_at = _answered_at(saved, request)
    if answered_at is not None:
        return _turn(request, _replay(saved, answered_at), replayed=True)
    cave = _replay(saved, len(saved.commands))
    if request.action == "status":
        return {"exists": True, **_turn(request, cave)}
    if len(saved.receipts) >= MAX_REQUESTS:
        raise ClassicError("input_too_large", f"A game takes at most {MAX_REQUESTS} requests. Reset it to play again.")
    if request.action == "step":
        if request.base_sequence != cave.sequence:
            raise ClassicError("sequence_conflict", f"The game is at sequence {cave.sequence}. Ask for its status.")
        cave.step(request.raw_input)
        saved = saved._replace(commands=(*saved.commands, request.raw_input))
    return _record(session, saved, request, cave)


def _without_a_game(session: SessionFiles, request: Request) -> Json:
    if request.action == "status":
        return {"session_id": request.session_id, "exists": False}
    if request.action == "step":
        raise ClassicError("invalid_request", "This session has no game. Send start first.")
    seed = secrets.randbits(protocol.SEED_BITS) if request.seed is None else request.seed
    return _record(session, Checkpoint(request.session_id, ENGINE_VERSION, seed, (), {}, ""), request, Cave(seed))


def _reset(session: SessionFiles, request: Request) -> Json:
    saved = None
    # A reset is the way out of a damaged game, so it must not need to read one.
    with suppress(ClassicError):
        saved = session.load()
    if saved is not None:
        _answered_at(saved, request)
    return {"session_id": request.session_id, "reset": session.delete()}


def _answered_at(saved: Checkpoint, request: Request) -> int | None:
    """The sequence that this request was first answered with, if it is a retry. Refuses a reused id."""
    if request.request_id not in saved.receipts:
        return None
    fingerprint, sequence = saved.receipts[request.request_id]
    if fingerprint != request.fingerprint:
        raise ClassicError("invalid_request", "This request_id was used for a different request. Use a new one.")
    return sequence


def _replay(saved: Checkpoint, sequence: int) -> Cave:
    if saved.engine != ENGINE_VERSION:
        raise ClassicError("state_error", "Another version of the engine played this game. Use that one, or reset it.")
    try:
        cave = Cave(saved.seed, saved.commands[:sequence])
    except ClassicError:
        raise damaged() from None
    if sequence == len(saved.commands) and digest(cave.text) != saved.text_digest:
        raise ClassicError("state_error", "This game no longer replays as it was played. Run classic-smoke.")
    return cave


def _record(session: SessionFiles, saved: Checkpoint, request: Request, cave: Cave) -> Json:
    receipts = {**saved.receipts, request.request_id: (request.fingerprint, cave.sequence)}
    reply = _turn(request, cave)
    session.save(saved._replace(receipts=receipts, text_digest=digest(cave.text)))
    return reply


def _turn(request: Request, cave: Cave, *, replayed: bool = False) -> Json:
    return {
        "session_id": request.session_id,
        "sequence": cave.sequence,
        "text": cave.text,
        "finished": cave.finished,
        "replayed": replayed,
        "scene_key": cave.scene_key,
    }
