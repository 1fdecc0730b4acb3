//! A slow network, in memory. A real game gives ggrs a UDP or WebRTC socket instead.

use ggrs::{Message, NonBlockingSocket};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

/// The frames that a message is on its way.
const LATENCY: u32 = 5;

#[derive(Default)]
pub struct Network {
    now: Cell<u32>,
    /// For each peer, its messages and the frames at which they arrive.
    inboxes: [RefCell<VecDeque<(u32, Message)>>; 2],
}

impl Network {
    pub fn pass_a_frame(&self) {
        self.now.set(self.now.get() + 1);
    }
}

pub struct Socket {
    pub network: Rc<Network>,
    pub peer: usize,
}

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, &peer: &usize) {
        let arrival = self.network.now.get() + LATENCY;
        self.network.inboxes[peer].borrow_mut().push_back((arrival, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let mut inbox = self.network.inboxes[self.peer].borrow_mut();
        let arrived = inbox.partition_point(|(arrival, _)| *arrival <= self.network.now.get());
        inbox.drain(..arrived).map(|(_, message)| (1 - self.peer, message)).collect()
    }
}
