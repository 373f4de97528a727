package dev.sessioncontrol;

/** What a mutation does when the conversation is in use. */
public enum WhenBusy {
  /** Fails with {@link Reason#IN_USE}. The default. */
  REFUSE,
  /** Stops the running turn first. Fails with {@link Reason#IN_USE} where that cannot be done. */
  STOP,
  /** Goes ahead. The harness may still refuse. */
  PROCEED
}
