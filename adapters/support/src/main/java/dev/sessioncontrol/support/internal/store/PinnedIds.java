package dev.sessioncontrol.support.internal.store;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.support.internal.Json;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The conversations that are pinned, for a harness that notes that apart from them. */
public final class PinnedIds {
  private static final int LARGEST_FILE = 32 * 1024 * 1024;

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

  /** Does the same where there is nowhere to report a failure. */
  public static PinnedIds orUnknown(Supplier<PinnedIds> read) {
    return orUnknown(read, unreadable -> {});
  }

  /** Reads them before a change. One that a pin would have the user spare needs to know them. */
  public static PinnedIds before(SessionVerb verb, Supplier<PinnedIds> read) {
    return verb == SessionVerb.DELETE || verb == SessionVerb.ARCHIVE ? read.get() : orUnknown(read);
  }

  /**
   * Returns the wanted keys of a file that tells of pins; a missing node if it is absent or blank.
   *
   * @throws SessionControlException {@code STORE_UNREADABLE} for one that is not JSON, which must
   *     not pass for one that pins nothing
   */
  public static JsonNode readFile(Path file, String... wantedKeys) {
    String text = StoreFiles.readText(file, LARGEST_FILE).orElse("");
    JsonNode content = Json.parse(text, Set.of(wantedKeys)::contains);
    if (!content.isContainerNode() && !text.isBlank()) {
      throw StoreErrors.unreadable(
          file, "it is not JSON, so which conversations are pinned is not known", null);
    }
    return content;
  }

  /** Reads the list of ids under one key of such a file. */
  public static PinnedIds listedIn(Path file, String key) {
    return of(readFile(file, key).path(key).valueStream().map(JsonNode::asText).collect(toSet()));
  }

  /** Does as {@link #mark} for a harness whose own row may have a pin too. */
  public SessionRow markAlso(SessionRow row) {
    if (ids == null) {
      return row.pinned().orElse(false) ? row : row.toBuilder().pinned(null).build();
    }
    return ids.contains(row.ref().id()) ? row.toBuilder().pinned(true).build() : row;
  }

  public SessionRow mark(SessionRow row) {
    return ids == null ? row : row.toBuilder().pinned(ids.contains(row.ref().id())).build();
  }
}
