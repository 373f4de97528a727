package dev.sessioncontrol.opencoderuns;

/** What a run is doing. The first that applies is given. */
public enum RunStatus {
  /** It was stopped, even if someone has prompted its conversation since. */
  STOPPED,
  /** Its server does not say. */
  UNKNOWN,
  /** Its conversation is busy, or its driver lives. */
  WORKING,
  /** Nothing is going on. This does not say that the last turn succeeded. */
  IDLE
}
