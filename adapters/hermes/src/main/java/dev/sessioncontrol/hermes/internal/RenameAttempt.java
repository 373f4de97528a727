package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.host.internal.process.ProcessText;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import java.util.regex.Pattern;

/** Sets the title of a conversation's newest row, which is the one that Hermes shows. */
final class RenameAttempt extends AbstractAttempt<HermesHome> {
  private static final int LONGEST = 100;
  private static final Pattern REWRITTEN =
      Pattern.compile(
          "(?U)\\s\\s|[\\s&&[^"
              + " ]]|[\\x{200b}-\\x{200f}\\x{202a}-\\x{202e}\\x{2060}-\\x{2069}\\x{feff}\\x{fff9}-\\x{fffc}]");

  RenameAttempt(Change<HermesHome> change, HermesCli cli) {
    super(change, cli.rename(change.id(), checked(change.title())));
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    try (DatabaseStore store = new DatabaseStore(home, deadline)) {
      store
          .target(change.id())
          .ifPresent(
              target -> snapshot.add(store.observe(Observation.Role.TARGET, target).build()));
    }
  }

  /**
   * If Hermes has compressed the conversation meanwhile, the new title may not be the one shown.
   */
  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    observe(snapshot, deadline);
  }

  private static String checked(String title) {
    checkStoredAsGiven(title);
    ProcessText.check("title", title);
    return title;
  }

  /** Refuses a title that Hermes would alter or reject. */
  static void checkStoredAsGiven(String title) {
    if (title.codePointCount(0, title.length()) > LONGEST) {
      throw Checks.badArgument("title must be at most " + LONGEST + " characters long for Hermes.");
    }
    if (REWRITTEN.matcher(title).find()) {
      throw Checks.badArgument(
          "Hermes would store another title than this one. Use single, plain spaces and no"
              + " invisible characters.");
    }
  }
}
