package dev.sessioncontrol;

/**
 * Hears of a batch's progress, on the thread that runs the batch. Callers implement it, and it will
 * keep its one abstract method.
 */
@FunctionalInterface
public interface BatchListener {
  /**
   * Called once for each item as it ends, which may be out of the input's order. An exception from
   * here is logged and the batch goes on; to stop it, interrupt the thread.
   *
   * @param done how many items have ended, this one included
   */
  void onResult(BatchResult<SessionMutationOutcome> result, int done, int total);

  /**
   * Returns whether no item may begin until this listener has returned from the result before it.
   * Otherwise several may be in flight when it stops the batch, and it hears of those too.
   *
   * @since 0.2.0
   */
  default boolean stepwise() {
    return false;
  }
}
