package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * The prompts that an agent has scheduled for itself, in one data folder. A process runs those of a
 * folder as soon as it is asked anything there: it would call a model and tools on our behalf, and
 * use the prompt up.
 */
record ScheduledTurns(Product product, Path data) {
  private static final int LARGEST = 16 << 20;

  void checkNoneIn(String folder) {
    Stream.of("wakeup", "cron")
        .map(data.resolve("storage")::resolve)
        .flatMap(kind -> StoreFiles.filesBelow(kind).keySet().stream())
        .filter(task -> isIn(task, folder))
        .findFirst()
        .ifPresent(
            task -> {
              throw SessionControlException.of(
                  Reason.NO_DOOR,
                  "%s has a prompt scheduled in %s, and a %1$s that is started there would run it: %s. Let it run or cancel it in %1$s. All but an import can also go through the baseUrl of your own `%s serve`."
                      .formatted(product, Text.quoted(folder), task, product.word()));
            });
  }

  /** The program passes over a file that is not JSON. */
  private static boolean isIn(Path task, String folder) {
    String named =
        Json.parse(StoreFiles.readText(task, LARGEST).orElse(""), "directory"::equals)
            .path("directory")
            .asText();
    return !named.isEmpty() && real(named).equals(real(folder));
  }

  private static Path real(String folder) {
    return Folders.real(StoreFiles.path(folder));
  }
}
