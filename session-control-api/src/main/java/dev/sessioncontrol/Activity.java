package dev.sessioncontrol;

/** Whether something is using a conversation. */
public enum Activity {
  IDLE,
  /** The harness gives no way to tell here. A mutation goes ahead, with a warning. */
  UNKNOWN,
  BUSY
}
