//! Exports and other models, in the game's own loader: raylib 5.5 and 6.0.

mod loading;
mod looks;
mod player;
mod poses;
mod shapes;
