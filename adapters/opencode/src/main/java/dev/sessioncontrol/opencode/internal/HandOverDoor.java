package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.harness.Door;
import java.util.function.BooleanSupplier;

/** Imports another harness's conversation, under an id that is known before anything is sent. */
record HandOverDoor(Importer importer, HandOver conversation) implements Door {
  @Override
  public String ran() {
    return importer.ran();
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    Receipt receipt;
    try {
      receipt = importer.create(conversation, deadline);
    } catch (SessionControlException e) {
      receipt = Receipt.notSent(e);
    }
    return receipt.status() == Receipt.Status.NOT_SENT
        ? receipt
        : receipt.creating(importer.store().product().ref(conversation.id()));
  }
}
