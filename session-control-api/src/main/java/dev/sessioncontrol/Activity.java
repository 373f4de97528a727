package dev.sessioncontrol;

/** Whether something is using a conversation. */
public enum Activity {
  /** Nothing is using it. */
  IDLE,
  /** The harness gives no way to tell here. A mutation goes ahead, with a warning. */
  UNKNOWN,
  /** A turn is running or another program holds it, so {@link WhenBusy} decides. */
  BUSY
}
