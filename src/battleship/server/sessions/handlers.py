"""Which method carries out each command."""

from battleship.protocol import commands, moderation, sign_in, tournaments
from battleship.server.sessions.account_commands import AccountCommands
from battleship.server.sessions.coach_commands import CoachCommands
from battleship.server.sessions.game_commands import GameCommands
from battleship.server.sessions.lobby_commands import LobbyCommands
from battleship.server.sessions.moderator_commands import ModeratorCommands
from battleship.server.sessions.player_commands import PlayerCommands
from battleship.server.sessions.query_commands import QueryCommands
from battleship.server.sessions.text import Handlers
from battleship.server.sessions.tournament_commands import TournamentCommands


def handlers_of(
    player: PlayerCommands,
    lobby: LobbyCommands,
    game: GameCommands,
    query: QueryCommands,
    coach: CoachCommands,
    tournament: TournamentCommands,
    moderator: ModeratorCommands,
    account: AccountCommands,
) -> Handlers:
    return {
        commands.Hello: player.hello,
        commands.Name: player.name,
        commands.Status: player.status,
        commands.Confirm: player.confirm,
        commands.Seen: player.seen,
        commands.Ignore: player.ignore,
        commands.ListIgnored: player.list_ignored,
        commands.Play: lobby.play,
        commands.Create: lobby.create,
        commands.Join: lobby.join,
        commands.Decline: lobby.decline,
        commands.Fill: lobby.fill,
        commands.Watch: lobby.watch,
        commands.Cancel: lobby.cancel,
        commands.Rematch: lobby.rematch,
        commands.Raw: lobby.raw,
        commands.Place: game.place,
        commands.Fire: game.fire,
        commands.Resign: game.resign,
        commands.CallOff: game.call_off,
        commands.Show: game.show,
        commands.Say: game.say,
        commands.ListGames: query.list_games,
        commands.History: query.history,
        commands.Replay: query.replay,
        commands.Review: coach.review,
        commands.Hint: coach.hint,
        commands.Profile: coach.profile,
        commands.Top: query.top,
        commands.Who: query.who,
        commands.Record: query.record,
        commands.Options: query.options,
        commands.CheckRules: query.check_rules,
        commands.Qr: query.qr_code,
        commands.Hints: query.switch_hints,
        commands.Ping: query.ping,
        commands.Help: query.help,
        commands.Quit: query.quit,
        tournaments.Host: tournament.host,
        tournaments.Enter: tournament.enter,
        tournaments.Withdraw: tournament.withdraw,
        tournaments.Start: tournament.start,
        tournaments.Hold: tournament.hold,
        tournaments.Remove: tournament.remove,
        tournaments.Correct: tournament.correct,
        tournaments.Finish: tournament.finish,
        tournaments.Describe: tournament.describe,
        tournaments.ListTournaments: tournament.list_all,
        tournaments.Standings: tournament.standings,
        tournaments.Pairings: tournament.pairings,
        tournaments.Export: tournament.export,
        tournaments.Follow: tournament.follow,
        tournaments.Unfollow: tournament.unfollow,
        moderation.Password: moderator.password,
        moderation.ListPlayers: moderator.players,
        moderation.Moderate: moderator.moderate,
        moderation.ListActs: moderator.acts,
        sign_in.SignIn: account.add_device,
        sign_in.SignOut: account.sign_out,
        sign_in.SignOutOthers: account.sign_out_others,
        sign_in.CountDevices: account.devices,
        sign_in.MakeLink: account.link,
        sign_in.MakePhrase: account.phrase,
    }
