package dev.sessioncontrol.support.internal.harness;

import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;

/** One way of asking a harness for one change. */
public interface Door {
  /** Returns the action in words, with no secret in them. */
  String ran();

  /**
   * Sends the request once, and says how far it got.
   *
   * @param halfway from {@link Halfway}, for a door that would have to end a process to give up
   */
  Receipt open(BooleanSupplier halfway, Deadline deadline);

  /** Returns a door that keeps no state, from its words and what {@link #open} does. */
  static Door of(String ran, BiFunction<BooleanSupplier, Deadline, Receipt> open) {
    return new Door() {
      @Override
      public String ran() {
        return ran;
      }

      @Override
      public Receipt open(BooleanSupplier halfway, Deadline deadline) {
        return open.apply(halfway, deadline);
      }
    };
  }

  /**
   * Returns the door that runs a command on a change's home, and takes an exit code of 0 for its
   * yes.
   */
  static Door ofCommand(Change<? extends LocalHome> change, Command command) {
    return of(
        change.home().environment().narrate(command),
        (halfway, deadline) ->
            change
                .program()
                .processes()
                .change(
                    command,
                    exit -> exit.toReceipt(change.mutation().harness().value(), exit.code() == 0),
                    halfway,
                    deadline));
  }

  /** Restates the receipt of a step after the first: the request as a whole has been sent. */
  static Receipt ofLaterStep(Receipt step) {
    return step.status() == Receipt.Status.NOT_SENT
        ? Receipt.refused(step.reason(), step.message())
        : step;
  }
}
