package dev.sessioncontrol.opencoderuns;

/** What a run is doing. */
public enum RunStatus {
  /** It was stopped, and its server shows no turn since. */
  STOPPED,
  /** Its server does not say. */
  UNKNOWN,
  /** Its conversation or a subagent's is busy, or its driver lives. */
  WORKING,
  /** Nothing is going on. This does not say that the last turn succeeded. */
  IDLE
}
