//! The source's side of X11's drag and drop, which xdotool lacks.

use std::path::Path;

use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

pub fn drop_on(display: &str, target: u32, path: &Path) {
    let (server, screen) = x11rb::connect(Some(display)).unwrap();
    let atom = |name: &str| {
        server
            .intern_atom(false, name.as_bytes())
            .unwrap()
            .reply()
            .unwrap()
            .atom
    };
    let source = server.generate_id().unwrap();
    let root = server.setup().roots[screen].root;
    let uris = atom("text/uri-list");
    server
        .create_window(
            0,
            source,
            root,
            0,
            0,
            1,
            1,
            0,
            WindowClass::INPUT_ONLY,
            0,
            &Default::default(),
        )
        .unwrap();
    server
        .set_selection_owner(source, atom("XdndSelection"), CURRENT_TIME)
        .unwrap();
    let send = |name: &str, data: [u32; 5]| {
        server
            .send_event(
                false,
                target,
                EventMask::NO_EVENT,
                ClientMessageEvent::new(32, target, atom(name), data),
            )
            .unwrap();
        server.flush().unwrap();
    };
    send("XdndEnter", [source, 5 << 24, uris, 0, 0]);
    send(
        "XdndPosition",
        [
            source,
            0,
            400 << 16 | 300,
            CURRENT_TIME,
            atom("XdndActionCopy"),
        ],
    );
    loop {
        match server.wait_for_event().unwrap() {
            Event::SelectionRequest(asked) => {
                let list = format!("file://{}\r\n", path.canonicalize().unwrap().display());
                server
                    .change_property8(
                        PropMode::REPLACE,
                        asked.requestor,
                        asked.property,
                        uris,
                        list.as_bytes(),
                    )
                    .unwrap();
                let answer = SelectionNotifyEvent {
                    response_type: SELECTION_NOTIFY_EVENT,
                    sequence: 0,
                    time: asked.time,
                    requestor: asked.requestor,
                    selection: asked.selection,
                    target: asked.target,
                    property: asked.property,
                };
                server
                    .send_event(false, asked.requestor, EventMask::NO_EVENT, answer)
                    .unwrap();
                send("XdndDrop", [source, 0, CURRENT_TIME, 0, 0]);
            }
            Event::ClientMessage(message) if message.type_ == atom("XdndFinished") => return,
            _ => {}
        }
    }
}
