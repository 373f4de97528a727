package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.Availability;
import java.awt.event.ActionEvent;
import javax.swing.AbstractAction;

/** An action that is greyed out, with the reason as its tooltip, where it cannot be done. */
@SuppressWarnings("serial")
final class Command extends AbstractAction {
  private final Runnable work;

  Command(String label, Runnable work) {
    super(label);
    this.work = work;
  }

  void follow(Availability availability) {
    setEnabled(availability.isAvailable());
    putValue(
        SHORT_DESCRIPTION,
        availability.reason().map(reason -> "Not available. " + reason).orElse(null));
  }

  @Override
  public void actionPerformed(ActionEvent event) {
    work.run();
  }
}
