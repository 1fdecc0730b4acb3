//! Two peers play `showcase` over a slow channel: `cargo run --release -p ressort-rollback`.
//!
//! Each guesses the other's input and runs ahead. When the real input arrives and differs, ggrs
//! has the game go back to a snapshot and run those ticks again.

mod channel;
mod game;

use channel::{Network, Socket};
use game::{Game, Netplay, Pad};
use ggrs::{GgrsError, P2PSession, PlayerType, SessionBuilder, SessionState};
use std::rc::Rc;
use std::time::Duration;

const TICKS: i32 = 600;
/// Input is held back for this many ticks, so that fewer need to be run again.
const INPUT_DELAY: usize = 2;

/// Stands in for a player's hands.
fn pad(player: usize, frame: i32) -> Pad {
    let beat = frame / (23 + 8 * player as i32);
    ([1, 1, 0, 1, -1][beat as usize % 5], beat % 3 == 1)
}

fn connect(peer: usize, network: &Rc<Network>) -> Result<P2PSession<Netplay>, GgrsError> {
    SessionBuilder::new()
        .with_input_delay(INPUT_DELAY)
        .with_disconnect_timeout(Duration::from_secs(600))
        .add_player(PlayerType::Local, peer)?
        .add_player(PlayerType::Remote(1 - peer), 1 - peer)?
        .start_p2p_session(Socket { network: network.clone(), peer })
}

/// Plays until both peers are sure of every input up to `TICKS`.
fn play() -> Result<[Game; 2], GgrsError> {
    let network = Rc::new(Network::default());
    let mut sessions = [connect(0, &network)?, connect(1, &network)?];
    let mut games = [Game::new(), Game::new()];
    while sessions.iter().any(|session| session.confirmed_frame() <= TICKS + 1) {
        network.pass_a_frame();
        for (peer, (session, game)) in sessions.iter_mut().zip(&mut games).enumerate() {
            session.poll_remote_clients();
            if session.current_state() == SessionState::Running {
                session.add_local_input(peer, pad(peer, session.current_frame()))?;
                game.serve(session.advance_frame()?);
            }
        }
    }
    Ok(games)
}

fn main() -> Result<(), GgrsError> {
    for (peer, game) in play()?.iter().enumerate() {
        let (rollbacks, hash) = (game.rollbacks, game.hashes[&(TICKS as u64)]);
        println!("peer {peer}: {rollbacks} rollbacks, and hash {hash:016x} at tick {TICKS}");
    }
    Ok(())
}

#[test]
fn both_peers_end_as_a_game_with_no_network_does() {
    let mut alone = Game::new();
    for frame in (0..TICKS).map(|frame| frame - INPUT_DELAY as i32) {
        let delayed = |player| if frame < 0 { Pad::default() } else { pad(player, frame) };
        alone.step(delayed(0), delayed(1));
    }
    for game in play().unwrap() {
        assert!(game.rollbacks > 10);
        assert!(game.hashes.iter().take(TICKS as usize).eq(&alone.hashes));
    }
}

#[test]
fn the_sync_test_of_ggrs_passes() {
    let session = SessionBuilder::<Netplay>::new().with_check_distance(7).start_synctest_session();
    let (mut session, mut game) = (session.unwrap(), Game::new());
    for frame in 0..TICKS {
        (0..2).for_each(|player| session.add_local_input(player, pad(player, frame)).unwrap());
        game.serve(session.advance_frame().unwrap());
    }
    assert!(game.rollbacks > TICKS as u32 - 10);
}
