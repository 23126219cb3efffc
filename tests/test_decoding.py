"""Holds audio decoding to ffmpeg."""

import struct
import subprocess

import numpy as np
import pytest
import soundfile
from sounds import SENTENCE, ffmpeg, lag, likeness

VIDEO = "-f lavfi -i color=size=16x16:duration=8"
UNTAGGED = "-write_xing 0 -id3v2_version 0"
CODECS = [
    *(
        ("wav", f"pcm_{it}")
        for it in ["u8", "s16le", "s24le", "s32le", "f32le", "f64le", "mulaw", "alaw"]
    ),
    *(("wav", it) for it in ["adpcm_ms", "adpcm_ima_wav"]),
    *(("aiff", f"pcm_{it}") for it in ["s8", "s16be", "s16le", "s24be", "f32be", "mulaw", "alaw"]),
    ("flac", "flac"),
    ("mp3", "libmp3lame"),
    ("adts", "aac"),
    *(("ogg", it) for it in ["libvorbis", "libopus", "flac"]),
    *(("mp4", it) for it in ["aac", "alac", "libopus", "libmp3lame"]),
    *(("mov", it) for it in ["aac", "pcm_s16le"]),
    *(("webm", it) for it in ["libvorbis", "libopus"]),
    *(("matroska", it) for it in ["aac", "alac", "flac", "libmp3lame", "libopus", "pcm_s16le"]),
]


def piped(*args):
    command = ["ffmpeg", "-v", "error", *map(str, args), "-"]
    return subprocess.run(command, capture_output=True, check=True).stdout


def played(path, *options):
    """What ffmpeg makes of a file."""
    return np.frombuffer(
        piped("-i", path, *options, "-ac", 1, "-ar", 16000, "-f", "f32le"), np.float32
    )


def assert_same(found, expected, shift=1, spare=400):
    assert abs(lag(found, expected)) <= shift
    assert abs(len(found) - len(expected)) <= spare
    assert likeness(np.roll(found, -lag(found, expected)), expected) > 0.97


@pytest.mark.parametrize("way", ["bare", "tagged", "streamed", "on standard input"])
@pytest.mark.parametrize(("container", "codec"), CODECS)
def test_samples_and_times_are_ffmpegs(dump, speech, tmp_path, container, codec, way):
    path, options = (
        tmp_path / "a",
        ["-i", speech, "-ar", 48000, "-ac", 2, "-c:a", codec, "-f", container],
    )
    if way == "streamed":
        fragments = ["-movflags", "empty_moov+frag_keyframe"] if container in ("mp4", "mov") else []
        path.write_bytes(piped(*options, *fragments))
    elif way == "bare":
        ffmpeg(*options, "-bitexact", *(UNTAGGED.split() if container == "mp3" else []), path)
    else:
        ffmpeg(*options, "-metadata", "title=Ferry", "-write_id3v1", 1, "-write_id3v2", 1, path)
    is_piped = way == "on standard input"
    found = dump("samples", "-", piped=path.read_bytes()) if is_piped else dump("samples", path)
    # ffmpeg cannot read the AIFF that it streams.
    if (container, way) == ("aiff", "streamed"):
        ffmpeg(*options, path)
    # Matroska's clock counts milliseconds.
    assert_same(found, played(path), shift=1 if container not in ("matroska", "webm") else 64)


@pytest.mark.parametrize("quality", ["-q:a 5", "-q:a 0", "-b:a 64k"])
def test_an_mp3_whose_length_is_guessed_keeps_its_end(dump, speech, tmp_path, quality):
    path = tmp_path / "a.mp3"
    ffmpeg(
        "-i",
        speech,
        "-af",
        "apad=pad_dur=5,aloop=1:size=1e6",
        "-ar",
        44100,
        *quality.split(),
        "-write_xing",
        0,
        path,
    )
    assert_same(dump("samples", path), played(path))


@pytest.mark.parametrize("second", ["", "-ac 2", "-ar 22050"])
@pytest.mark.parametrize(
    "options",
    [
        "-f mp3",
        "-f mp3 -write_xing 0 -id3v2_version 0",
        "-f mp3 -write_id3v1 1 -metadata title=x",
        "-f adts",
        "-f wav",
        "-f flac",
    ],
)
def test_joined_files_play_in_turn(dump, speech, tmp_path, options, second):
    parts = [tmp_path / "1", tmp_path / "2"]
    ffmpeg("-i", speech, "-ar", 44100, *options.split(), parts[0])
    ffmpeg("-i", speech, "-ar", 44100, *options.split(), *second.split(), parts[1])
    (tmp_path / "both").write_bytes(b"".join(part.read_bytes() for part in parts))
    found, (first, last) = dump("samples", tmp_path / "both"), map(played, parts)
    assert_same(found[: len(first)], first)
    # The first part's padding and the second's delay are played.
    assert_same(found[len(first) :], last, shift=2000, spare=3000)
    if options.startswith(("-f mp3", "-f adts")) and not second:
        assert_same(found[len(first) :], played(tmp_path / "both")[len(first) :])


def test_a_picture_between_two_mp3s_is_not_played(dump, speech, tmp_path):
    ffmpeg("-i", speech, "-ar", 44100, "-write_xing", 0, "-id3v2_version", 0, tmp_path / "a.mp3")
    part = (tmp_path / "a.mp3").read_bytes()
    picture = (part * 20)[: 1 << 17]
    (tmp_path / "b.mp3").write_bytes(part + b"ID3\3\0\0\0\x08\0\0" + picture + part)
    assert abs(len(dump("samples", tmp_path / "b.mp3")) - 2 * len(played(tmp_path / "a.mp3"))) < 9


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", "-c:v mpeg4 -c:a aac"),
        ("a.mov", "-c:v mpeg4 -c:a pcm_s16le"),
        ("a.mp4", "-c:v mpeg4 -c:a aac -movflags frag_keyframe+delay_moov"),
        ("a.mkv", "-c:v mpeg4 -c:a aac"),
        ("a.mkv", "-c:v mpeg4 -c:a flac"),
        ("a.mkv", "-c:v mpeg4 -c:a libmp3lame"),
        ("a.webm", "-c:v libvpx -c:a libopus"),
        ("a.webm", "-c:v libvpx -c:a libvorbis"),
    ],
)
def test_sound_that_starts_after_its_video_is_as_late(dump, speech, tmp_path, name, options):
    ffmpeg(*VIDEO.split(), "-itsoffset", 2, "-i", speech, *options.split(), tmp_path / name)
    assert abs(lag(dump("samples", tmp_path / name), dump("samples", speech)) - 32000) <= 24


@pytest.mark.parametrize("name", ["a.wav", "a.mp3", "a.opus"])
@pytest.mark.parametrize("channels", ["stereo|c0=c0|c1=-1*c0", "stereo|c0=-0.8*c0|c1=c0"])
def test_an_inverted_channel_cancels_nothing(dump, speech, tmp_path, name, channels):
    ffmpeg("-i", speech, "-af", f"pan={channels}", tmp_path / name)
    found, expected = dump("samples", tmp_path / name), dump("samples", speech)
    assert abs(likeness(found, expected)) > 0.9
    assert found.std() > 0.8 * expected.std()


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize(
    ("format", "subtype", "endian"),
    [
        ("NIST", "PCM_16", "LITTLE"),
        ("NIST", "PCM_16", "BIG"),
        ("NIST", "ULAW", "FILE"),
        ("NIST", "ALAW", "FILE"),
        ("RF64", "PCM_24", "FILE"),
    ],
)
def test_sphere_and_rf64_are_read(dump, speech, tmp_path, format, subtype, endian, channels):
    samples, path = dump("samples", speech), tmp_path / "a.WAV"
    soundfile.write(path, np.tile(samples[:, None], channels), 16000, subtype, endian, format)
    assert_same(dump("samples", path), samples, shift=0, spare=0)
    path.write_bytes(path.read_bytes()[:40000])
    dump("samples", path, fails="cut short")


@pytest.mark.parametrize("length", [0, 0x7FFFF000, 0x7FFFEFFC, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF])
def test_a_wav_that_does_not_know_its_length_is_read_to_its_end(dump, speech, tmp_path, length):
    data = bytearray(speech.read_bytes())
    struct.pack_into("<I", data, 4, min(length + 36, 0xFFFFFFFF))
    struct.pack_into("<I", data, data.index(b"data") + 4, length)
    assert dump("samples", "/dev/stdin", piped=data).tobytes() == dump("samples", speech).tobytes()


def test_espeak_can_be_piped_in(dump, speech):
    said = subprocess.check_output(["espeak-ng", "-v", "en-us", "-s", "150", "--stdout", SENTENCE])
    assert_same(dump("samples", "-", piped=said), dump("samples", speech))


@pytest.mark.parametrize(
    ("name", "options", "named"),
    [
        ("a.wav", "-ar 8000 -c:a libgsm_ms", "GSM"),
        ("a.m4a", "-ac 6", "5.1"),
        ("a.aac", "-ac 6", "5.1"),
        ("a.aiff", "-c:a adpcm_ima_qt", "ADPCM in AIFF"),
        ("a.mkv", "-ar 48000 -c:a ac3", "AC-3"),
    ],
)
def test_what_cannot_be_decoded_is_named_with_its_remedy(
    dump, speech, tmp_path, name, options, named
):
    path = tmp_path / f"it's {name}"
    ffmpeg("-i", speech, *options.split(), path)
    dump("samples", path, fails=named)
    dump("samples", path, fails=f'ffmpeg -i "{path}" converted.wav')


def test_shorten_is_named(dump, tmp_path):
    header = "NIST_1A\n   1024\nsample_coding -s26 pcm,embedded-shorten-v2.00\nend_head\n"
    (tmp_path / "a.sph").write_text(header.ljust(2048))
    dump("samples", tmp_path / "a.sph", fails="shorten")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.wav", "-ar 8000 -c:a pcm_mulaw"),
        ("a.wav", "-ar 96000 -ac 6 -c:a pcm_s24le"),
        ("a.wav", "-ar 44100 -ac 2 -c:a pcm_f32le"),
        ("a.aiff", "-ar 22050"),
        ("a.flac", "-ar 44100 -ac 2"),
        ("a.mp3", "-ar 44100 -ac 2"),
        ("a.mp3", "-ar 22050 -q:a 4"),
        ("a.ogg", "-ar 44100 -c:a libvorbis"),
        ("a.opus", "-ac 2"),
        ("a.opus", "-b:a 12k -application voip"),
        ("a.opus", "-b:a 24k -ar 48000 -application voip -frame_duration 60"),
        ("a.opus", "-ac 6"),
        ("a.webm", "-c:a libopus"),
        ("a.mp4", "-c:a libopus"),
        ("a.m4a", "-ar 44100 -ac 2"),
        ("a.m4a", "-c:a alac"),
        ("a.mp4", "-f lavfi -i color=size=16x16 -shortest -c:v mpeg4 -ar 48000"),
        ("misnamed.mp3", "-f flac"),
    ],
)
def test_every_format_decodes_with_no_shift(dump, speech, tmp_path, name, options):
    ffmpeg("-i", speech, *options.split(), tmp_path / name)
    found, expected = dump("samples", tmp_path / name), dump("samples", speech)
    assert abs(lag(found, expected)) <= 1
    assert abs(len(found) - len(expected)) < 400
    assert likeness(found, expected) > 0.85


def test_a_trimmed_or_delayed_mp4_starts_where_a_player_starts(dump, speech, tmp_path):
    ffmpeg("-i", speech, tmp_path / "whole.m4a")
    ffmpeg("-ss", 0.5, "-i", tmp_path / "whole.m4a", "-c", "copy", tmp_path / "trimmed.m4a")
    ffmpeg("-itsoffset", 0.5, "-i", tmp_path / "whole.m4a", "-c", "copy", tmp_path / "late.m4a")
    expected = dump("samples", speech)
    assert lag(dump("samples", tmp_path / "trimmed.m4a"), expected) == -8000
    assert lag(dump("samples", tmp_path / "late.m4a"), expected) == 8000


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.m4a", "a.ogg", "a.opus"])
def test_half_a_file_is_an_error(dump, speech, tmp_path, name):
    path = tmp_path / name
    ffmpeg("-i", speech, "-movflags", "+faststart", path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    dump("samples", path, fails="cut short")


def damaged(speech, path):
    ffmpeg("-i", speech, path)
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 40] = bytes(40)
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("name", ["a.flac", "a.m4a"])
def test_a_bad_packet_does_not_move_what_follows(dump, speech, tmp_path, name):
    found, expected = dump("samples", damaged(speech, tmp_path / name)), dump("samples", speech)
    assert lag(found[50000:], expected[50000:]) == 0


def test_a_bad_ogg_page_is_an_error(dump, speech, tmp_path):
    dump("samples", damaged(speech, tmp_path / "a.opus"), fails="checksum")


@pytest.mark.parametrize("name", ["a.ogg", "a.opus"])
def test_chained_ogg_streams_play_in_turn(dump, speech, tmp_path, name):
    ffmpeg("-i", speech, tmp_path / f"1{name}")
    ffmpeg("-i", speech, tmp_path / f"2{name}")
    (tmp_path / name).write_bytes(b"".join((tmp_path / f"{n}{name}").read_bytes() for n in "12"))
    found, once = dump("samples", tmp_path / name), dump("samples", speech)
    assert abs(lag(found[len(once) :], once)) <= 1


@pytest.mark.parametrize("content", [b"", b"not audio at all\n" * 99, b"RIFF\xff\0\0\0WAVEfmt "])
def test_what_is_not_audio_is_refused(dump, tmp_path, content):
    (tmp_path / "a.wav").write_bytes(content)
    dump("samples", tmp_path / "a.wav", fails="UnsupportedAudio")
