from battleship.server import scheduler


async def test_a_challenge_takes_at_most_20_statements_until_both_have_seen_it(
    serve, clock, monkeypatch
):
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 3600)
    server = await serve(clock)
    alice, bob = players = [await server.talker(name, confirm=True) for name in ("alice", "bob")]
    for player in players:
        await player.ask("STATUS", "STATUS")
    statements, connection = [], server.store._connection
    for db in (connection._reader, connection.writer.db):
        db.set_trace_callback(statements.append)
    code = await alice.open("CREATE for=bob")
    await bob.expect("INVITED")
    await bob.ask(f"JOIN {code}", "PLACING")
    for player in players:
        await player.ask(f"SEEN {code}", "SEEN")
    await alice.expect("CLOCK running")
    for player in players:
        await player.drain()
    assert 10 < len(statements) <= 20, statements
