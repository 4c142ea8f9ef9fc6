//! Joysticks, mouse and keyboard.
