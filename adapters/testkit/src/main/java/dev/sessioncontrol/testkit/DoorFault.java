package dev.sessioncontrol.testkit;

/**
 * A way in which a door misbehaves. The contract suite tries {@link #CLAIMS_SUCCESS} on every verb,
 * and the others only on the last that has a door, of rename, archive, unarchive and delete, or of
 * new and reset.
 */
public enum DoorFault {
  /**
   * Reports success and does nothing. The caller must get {@code NOT_VERIFIED}, effect {@code
   * NONE}.
   */
  CLAIMS_SUCCESS,
  /**
   * Does a part of the work, then reports failure. The caller must get {@code DOOR_FAILED}, effect
   * {@code PARTIAL}, and a repeat must finish the work. A surface's binding has no parts: it is
   * ended in the harness's memory, and not in the store.
   */
  FAILS_HALFWAY,
  /**
   * Does nothing and never answers. The caller must get {@code TIMED_OUT}, effect {@code UNKNOWN}.
   */
  HANGS,
  /**
   * Does nothing and writes output without end. The caller must get {@code TIMED_OUT} or {@code
   * DOOR_FAILED}, effect {@code UNKNOWN}, with a short message.
   */
  FLOODS,
  /**
   * Does all of the work and never answers: it hangs or drops the link. An exit status is an
   * answer. The caller must get a success with a warning.
   */
  LOSES_REPLY
}
