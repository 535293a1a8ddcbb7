"""The installed package, against the pinned digests and the program in CUSHIONLAB."""

import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import threading
import time
from pathlib import Path

import cushionlab
import numpy as np
import pytest

DATA = Path(__file__).parents[1] / "data"


def ask(*arguments):
    return json.loads(
        subprocess.run([os.environ["CUSHIONLAB"], *map(str, arguments), "--json"], stdout=subprocess.PIPE).stdout
    )


@pytest.fixture
def scene():
    return cushionlab.Scene.open("round-the-table")


def test_digests_are_as_pinned():
    entries = [json.loads(line) for line in (DATA / "digests.jsonl").read_text().splitlines()]
    assert len(entries) >= 20
    for entry in entries:
        assert cushionlab.simulate(cushionlab.Scene.from_json(json.dumps(entry["scene"]))).digest == entry["digest"]


def test_arrays_agree_with_the_program(scene):
    run = cushionlab.simulate(scene)
    summary = ask("run", "round-the-table")
    states = run.sample(rate=10)
    assert states["position"][-1].tolist() == [ball["position"] for ball in summary["balls"]]
    assert states["state"][[1, -1], 0].tolist() == ["sliding", "resting"]
    assert run.events["normal_impulse"].tolist() == [event["normal_impulse"] for event in summary["events"]]
    assert run.verdict == summary["verdict"]
    energy = run.energy(times=states["time"])
    assert np.allclose(energy["translational"], 0.5 * scene["ball.mass"] * (states["velocity"] ** 2).sum(axis=(1, 2)))
    assert np.allclose(sum(energy[name] for name in list(energy)[2:]), energy["supplied"])
    assert (
        scene.cushion_impact([1, 2]).velocity.tolist()
        == ask("impact", "--preset=carom", "--velocity=1,2", "--spin=0,0,0")["velocity"]
    )


def test_many_strokes_are_each_what_one_would_be(scene):
    strokes = np.array([[2.8, 8.5, 0.3], [0.2, 90, 0], [4, -30, -0.2]], order="F")
    many = cushionlab.simulate_many(scene, strokes, measures=["cushion-x:white:2", "verdict"], digests=True)
    for row, (speed, aim, side) in enumerate(strokes):
        scene.update({"strike.speed": speed, "strike.aim_deg": aim, "strike.side": side})
        run = cushionlab.simulate(scene)
        assert f"{many['digest'][row]:016x}" == run.digest
        assert (many["position"][row] == run.sample(times=run.duration)["position"][0]).all()
    assert np.isnan(many["cushion-x:white:2"]).tolist() == [False, True, False]
    assert many["verdict"][:2].tolist() == [1, 0]
    assert cushionlab.simulate_many(scene, np.empty((0, 2)))["position"].shape == (0, 3, 3)


def test_bad_input_raises_our_message_and_changes_nothing(scene):
    before = scene.copy()
    with pytest.raises(KeyError, match="did you mean"):
        scene["cloth.roll_fricton"] = 0.01
    with pytest.raises(cushionlab.InputError, match="out of range") as caught:
        scene.update({"strike.speed": 1, "cloth.roll_friction": 9})
    assert pickle.loads(pickle.dumps(caught.value)).field == "cloth.roll_friction"
    assert scene == before
    with pytest.raises(ValueError, match=r"row 1.*miscue"):
        cushionlab.simulate_many(scene, [[1, 0, 0], [1, 0, 0.8], [-1, 0, 0]])
    with pytest.raises(ValueError, match="shape"):
        cushionlab.simulate_many(scene, [1, 2])
    with pytest.raises(OSError, match=r"missing\.json"):
        cushionlab.Run.open("missing.json")
    for wrong in [{"rate": 0}, {"rate": 1e12}, {"times": [float("nan")]}]:
        with pytest.raises(cushionlab.InputError):
            cushionlab.simulate(scene).sample(**wrong)


def test_objects_pickle_and_show_themselves(scene):
    run = cushionlab.simulate(scene)
    track = cushionlab.read_tracks("synthetic-tracks")[0]
    for thing in [scene, scene.constants, run, track]:
        again = pickle.loads(pickle.dumps(thing))
        assert (again.to_json(), repr(again)) == (thing.to_json(), repr(thing))
    assert "white" in repr(scene) and run.digest in repr(run)
    assert run._repr_svg_().startswith("<svg")


def test_the_laboratory_agrees_with_the_program(scene, tmp_path):
    assert (
        cushionlab.check("pool-tests", "pool-measured").targets
        == ask("check", "pool-tests", "--preset=pool-measured")["targets"]
    )
    tuning = cushionlab.tune("pool-tests", ["cloth.roll_friction"])
    assert (
        tuning.constants
        == ask("tune", "pool-tests", "--fit=cloth.roll_friction", "-o", tmp_path / "p.json")["constants"]
    )
    with pytest.warns(match="metres"):
        audit = cushionlab.audit(DATA / "logs/rail-gains.csv")
    assert audit.findings == ask("audit", DATA / "logs/rail-gains.csv")["findings"] != []
    other = scene.copy()
    other["cushion.model"] = "stronge"
    diff = cushionlab.simulate(scene).diff(cushionlab.simulate(other))
    assert diff == ask("diff", "round-the-table", "round-the-table", "--set=cushion.model=stronge")


def test_arrays_of_samples_give_back_their_stroke_and_their_cloth():
    tracks = []
    for aim in [20, 70]:
        scene = cushionlab.Scene("carom")
        scene.add_ball("white", np.array([0.6, 0.2]))
        scene.update({"strike.speed": 1, "strike.aim_deg": aim, "cloth.roll_friction": 0.007, "airborne": False})
        states = cushionlab.simulate(scene).sample(rate=20)
        tracks.append(
            cushionlab.Track.from_arrays(
                {"white": np.column_stack([states["time"], states["position"][:, 0, :2]])}, str(aim)
            )
        )
    found = cushionlab.calibrate(tracks, fit=["cloth.roll_friction"])
    assert found.preset["cloth.roll_friction"] == pytest.approx(0.007, rel=0.01)
    [fit] = cushionlab.fit(tracks[1], found.preset)
    assert fit.rms < 0.001 and fit.run.scene["strike.aim_deg"] == pytest.approx(70, abs=0.5)
    assert repr(pickle.loads(pickle.dumps(found))) == repr(found)


def test_ctrl_c_stops_hours_of_work_from_another_thread(scene):
    """That thread can only run while the lock is released."""
    scene.update({"solver": "fixed", "fixed.rate": 10000})

    def interrupt():
        time.sleep(0.2)
        signal.raise_signal(signal.SIGINT)

    # A job in the background starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        cushionlab.simulate_many(scene, np.full((1_000_000, 1), 3.0))


def durations(scene):
    return cushionlab.simulate_many(scene, [[1], [2]])["duration"].tolist()


def test_a_forked_process_can_use_all_cores_too(scene):
    here = durations(scene)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(durations, [scene]).get(timeout=60) == here


def test_pixels_are_read_through_a_camera_and_predicted_as_by_the_program(scene, tmp_path):
    corners = [[426, 416], [1225, 1040], [1669, 672], [838, 289]]
    camera = pickle.loads(pickle.dumps(cushionlab.Camera.from_corners(corners, (1920, 1080), "carom")))
    camera.save(tmp_path / "camera.json")
    filmed = cushionlab.simulate(scene).sample(rate=50)
    times, positions = filmed["time"][:100], filmed["position"][:100, 0, :2]
    clip = tmp_path / "clip.csv"
    np.savetxt(clip, np.column_stack([times, camera.to_pixel(positions)]), delimiter=",", header="t,x,y", comments="")

    (track,) = cushionlab.read_tracks(clip, "carom", camera=camera)
    np.testing.assert_allclose(track["1"][:, 1:], positions, atol=1e-9)
    (prediction,) = cushionlab.predict(track, "carom")
    printed = ask("predict", clip, "--preset", "carom", "--camera", tmp_path / "camera.json", "-o", tmp_path / "out")
    assert prediction.balls == printed["shots"][0]["balls"]
    assert prediction.ends.shape == (200, 1, 3)
    with pytest.raises(cushionlab.InputError, match="crossed"):
        cushionlab.Camera.from_corners([corners[index] for index in (0, 2, 1, 3)], (1920, 1080), "carom")
