from tests.cli.test_archives import printed


async def test_status_puts_ones_turn_first_and_gives_every_ending_its_reason(serve, clock):
    server = await serve(clock)
    alice, bob = await server.talker("alice", confirm=True), await server.client("bob")
    idle = (await alice.ask("PLAY vs=easy clock=off", "GAME")).split()[1]
    await clock.advance(30 * 86_400)
    await alice.expect("OVER")
    link = await alice.open("CREATE")
    slow = await alice.open("CREATE clock=9d")
    await bob.join(slow)
    who = "--server", server.address, "--name", "alice", "--token", alice.token
    for _ in range(2):  # it does not count as seeing them
        assert (await printed("status", *who)).splitlines()[1:] == [
            f"{slow}  Your game with bob has begun. Come within 9 days, or it ends with no result.",
            f"{idle}  Your game with computer-easy ended with no result. Nobody moved for 30 days.",
            f"{link}  You are waiting for others to join. It lapses in 24 h.",
        ]
