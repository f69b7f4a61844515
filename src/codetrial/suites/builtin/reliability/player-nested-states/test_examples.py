from solution import Machine


def test_outer_state_handles_the_event():
    player = Machine({"on": "on.idle"}, {("on", "power"): "off"}, "on.playing")
    assert player.send("power") == ["exit on.playing", "exit on", "enter off"]
    assert player.state == "off"
