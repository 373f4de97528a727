package dev.sessioncontrol.hermes.internal;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.harness.Door;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Deletes rows with one command each, since Hermes takes one id at a time. */
final class RowByRowDoor implements Door {
  private final HermesCli cli;

  /** The rows to delete, and once the door has opened, those for which a command was started. */
  private List<String> rows;

  RowByRowDoor(HermesCli cli, List<String> rows) {
    this.cli = cli;
    this.rows = rows;
  }

  @Override
  public String ran() {
    return rows.stream().map(cli::delete).map(Door::ran).collect(joining(" && "));
  }

  /** Stops at the first row that stays: with the newest gone, the rest would have another id. */
  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    List<String> planned = rows;
    for (int done = 0; done < planned.size(); done++) {
      String row = planned.get(done);
      Receipt receipt = cli.delete(row).open(halfway, deadline);
      if (receipt.status() == Receipt.Status.NOT_SENT && done > 0) {
        return Door.ofLaterStep(receipt);
      }
      rows = planned.subList(0, done + 1);
      boolean isLast = done == planned.size() - 1;
      if (receipt.status() != Receipt.Status.OK || (!isLast && stays(row, deadline))) {
        return receipt;
      }
    }
    return Receipt.ok();
  }

  private boolean stays(String row, Deadline deadline) {
    try (DatabaseStore store = new DatabaseStore(cli.home(), deadline)) {
      return store.segment(row).isPresent();
    }
  }
}
