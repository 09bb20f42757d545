"""Recognises recordings, and makes the AAC in MP4 that plays and seeks on every phone."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

import av
from av.container import InputContainer, OutputContainer

from trailkeep_core import limits
from trailkeep_core.problems import Problem

# FFmpeg also knows playlists and other formats that name further files and URLs. It gets none of those.
_RESTRICTED = {"format_whitelist": "mov,mp3,ogg,matroska,wav,flac,amr", "protocol_whitelist": "none"}
SAMPLE_RATE = 44_100
BITS_PER_CHANNEL = 64_000
# A small file can unpack to days of sound. Here the derived form would pass the limit for recordings.
LONGEST_SECONDS = limits.RECORDING_BYTES * 8 // BITS_PER_CHANNEL


def is_recording(file: BinaryIO) -> bool:
    """Decodes the first frame only."""
    try:
        with _open(file) as container:
            return bool(container.streams.audio) and next(_frames(container), None) is not None
    except (av.FFmpegError, OSError, ValueError):
        return False


def seconds(source: Path) -> float:
    """Decodes nothing. What a browser records does not say how long it is, so its packets are counted."""
    with source.open("rb") as file, _open(file) as recording:
        if recording.duration:
            return recording.duration / av.time_base
        ends = (((p.pts or 0) + (p.duration or 0)) * (p.time_base or 0) for p in _packets(recording))
        return float(max(ends, default=0))


def derive(source: Path, target: Path) -> None:
    try:
        _convert(source, target)
    except av.FFmpegError as error:
        if isinstance(error, OSError):
            raise  # The disk's fault, not the file's.
        raise Problem("not_a_recording", sha256=source.name) from error


def _convert(source: Path, target: Path) -> None:
    with (
        source.open("rb") as file,
        _open(file) as recording,
        av.open(str(target), "w", format="mp4", container_options={"movflags": "+faststart"}) as output,
    ):
        codec = recording.streams.audio[0].codec_context
        if "mp4" in recording.format.name and codec.name == "aac" and codec.profile == "LC":
            _copy(recording, output)
        else:
            _encode(recording, output, source.name)


def _open(file: BinaryIO) -> InputContainer:
    return av.open(file, "r", container_options=_RESTRICTED, metadata_errors="ignore")


def _packets(recording: InputContainer) -> Iterator["av.Packet[av.AudioStream]"]:
    # A recording that was rescued after a crash ends in the middle of a packet.
    with suppress(av.InvalidDataError, av.EOFError):
        yield from recording.demux(recording.streams.audio[0])


def _frames(recording: InputContainer) -> Iterator[av.AudioFrame]:
    for packet in _packets(recording):
        with suppress(av.InvalidDataError):
            yield from packet.decode()


def _copy(recording: InputContainer, output: OutputContainer) -> None:
    """Encoding AAC again would take long and sound worse."""
    stream = output.add_stream_from_template(recording.streams.audio[0])
    latest = None
    for packet in _packets(recording):
        if packet.dts is not None and (latest is None or packet.dts > latest):  # The muxer insists on order.
            latest = packet.dts
            packet.stream = stream
            output.mux(packet)


def _encode(recording: InputContainer, output: OutputContainer, sha256: str) -> None:
    channels = min(recording.streams.audio[0].codec_context.channels, 2)
    stream = output.add_stream("aac", rate=SAMPLE_RATE, layout="stereo" if channels == 2 else "mono")
    stream.bit_rate = BITS_PER_CHANNEL * channels
    samples = 0
    for frame in _resampled(recording, stream.layout.name):
        # Counted afresh, because recorders leave gaps and jumps in their timestamps.
        frame.pts, frame.time_base = samples, Fraction(1, SAMPLE_RATE)
        samples += frame.samples
        if samples > LONGEST_SECONDS * SAMPLE_RATE:
            raise Problem("recording_too_large", limit_mb=limits.RECORDING_BYTES // limits.MB, sha256=sha256)
        output.mux(stream.encode(frame))
    output.mux(stream.encode(None))


def _resampled(recording: InputContainer, layout: str) -> Iterator[av.AudioFrame]:
    resampler, shape = av.AudioResampler("fltp", layout, SAMPLE_RATE), None
    for frame in _frames(recording):
        # Files that were joined end to end change their rate or channels midway, which a resampler refuses.
        previous, shape = shape, (frame.format.name, frame.layout.name, frame.sample_rate)
        if previous and previous != shape:
            yield from filter(None, resampler.resample(None))
            resampler = av.AudioResampler("fltp", layout, SAMPLE_RATE)
        frame.pts = None
        yield from resampler.resample(frame)
    yield from filter(None, resampler.resample(None))
