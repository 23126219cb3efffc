//! TalkBank CHAT, kept byte for byte.
