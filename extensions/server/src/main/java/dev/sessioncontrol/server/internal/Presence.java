package dev.sessioncontrol.server.internal;

/** What a transport can find out about the sender of a call that is under way. */
interface Presence {
  /** Returns true if a reply would reach nobody. It is never asked while the reply is written. */
  boolean isGone();
}
