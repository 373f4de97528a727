package dev.sessioncontrol.testkit;

/** A way in which a door misbehaves. */
public enum DoorFault {
  /** Reports success and does nothing. */
  CLAIMS_SUCCESS,
  /**
   * Does a part of the work, then reports failure. A surface's binding has no parts: it is ended in
   * the harness's memory, and not in the store.
   */
  FAILS_HALFWAY,
  /** Does nothing and never answers. */
  HANGS,
  /** Does nothing and writes output without end. */
  FLOODS,
  /** Does all of the work and never answers. */
  LOSES_REPLY
}
