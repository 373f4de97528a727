package dev.sessioncontrol;

/** What a failed call left behind. */
public enum Effect {
  /** The stored conversation is as it was. */
  NONE,
  /** Some of the change happened. The message says what is there now. */
  PARTIAL,
  /** A request was sent and its result could not be established. It may still take effect. */
  UNKNOWN
}
