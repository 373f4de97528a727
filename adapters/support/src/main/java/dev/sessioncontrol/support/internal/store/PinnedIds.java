package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The conversations that are pinned, for a harness that notes that apart from them. */
public final class PinnedIds {
  private final @Nullable Set<String> ids;

  private PinnedIds(@Nullable Set<String> ids) {
    this.ids = ids;
  }

  public static PinnedIds of(Set<String> ids) {
    return new PinnedIds(Set.copyOf(ids));
  }

  /** Reads them for rows that are only shown. If they are unreadable, no row says either way. */
  public static PinnedIds orUnknown(
      Supplier<PinnedIds> read, Consumer<SessionControlException> report) {
    AtomicReference<PinnedIds> pins = new AtomicReference<>(new PinnedIds(null));
    StoreErrors.orReport(() -> pins.set(read.get()), report);
    return Objects.requireNonNull(pins.get());
  }

  public SessionRow mark(SessionRow row) {
    return ids == null ? row : row.toBuilder().pinned(ids.contains(row.ref().id())).build();
  }
}
