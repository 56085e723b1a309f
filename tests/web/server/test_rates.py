from balafre.web.server.rates import Allowance, Rate


def test_past_a_burst_requests_queue_and_past_the_queue_they_are_refused():
    now = [0.0]
    allowance = Allowance(Rate(burst=2, per_second=4, queue=2), lambda: now[0])
    assert [allowance.spend("one") for _ in range(6)] == [0, 0, 0.25, 0.5, None, None]
    assert allowance.spend("another") == 0
    now[0] = 60
    assert [allowance.spend("one") for _ in range(3)] == [0, 0, 0.25]
