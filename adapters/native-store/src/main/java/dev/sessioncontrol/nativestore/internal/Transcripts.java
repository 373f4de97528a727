package dev.sessioncontrol.nativestore.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Saves and loads the messages of a conversation. */
public final class Transcripts {
  /**
   * What to save.
   *
   * @param title {@code null} to keep that of a conversation, which must then exist
   */
  public record Content(
      String name, @Nullable String title, @Nullable Path cwd, List<String> lines) {}

  private Transcripts() {}

  public static <T> List<T> load(Layout layout, String name, Function<String, Optional<T>> parser) {
    return read(layout, name, (Path file) -> parse(file, parser), List.of());
  }

  /**
   * Reads the transcript of a conversation, which must exist.
   *
   * @param none the result for one that has no transcript
   */
  static <T> T read(Layout layout, String name, Whereabouts.Reader<T> reader, T none) {
    Family family = Family.read(layout, name, List.of());
    // Its meta says whether the transcript is of a format that can be read.
    Meta.read(family);
    Optional<T> read = family.readMember(Layout.TRANSCRIPT, reader);
    if (read.isEmpty() && Family.read(layout, name, List.of()).isEmpty()) {
      throw notFound(name);
    }
    return read.orElse(none);
  }

  /**
   * A new conversation gets its meta first, so that no text is ever stored without being listed.
   */
  public static void write(
      Layout layout, FileOperations files, Content content, Deadline deadline) {
    String name = content.name();
    Effect effect = Effect.NONE;
    try (StoreLock lock = StoreLock.acquire(layout, deadline)) {
      Family family = Family.read(layout, name, List.of());
      if (family.isEmpty() && content.title() == null) {
        throw notFound(name);
      }
      boolean listed = family.member(Layout.META).isPresent();
      checkSpelling(family);
      if (!listed) {
        checkTakesNoOthersFiles(layout, name);
      }

      Meta meta = listed ? Meta.of(family) : Meta.fresh(name, content.cwd());
      String title = requireNonNullElse(content.title(), meta.title());
      if (!listed || !title.equals(meta.title())) {
        lock.replace(
            files,
            layout.file(family.place(), name + Layout.META),
            meta.with(name, title, family.place()));
        effect = Effect.PARTIAL;
      }
      Path transcript =
          family
              .member(Layout.TRANSCRIPT)
              .map(Family.Member::path)
              .orElse(layout.file(family.place(), name + Layout.TRANSCRIPT));
      lock.replace(files, transcript, content.lines());
    } catch (IOException e) {
      throw WriteErrors.cannotWrite(layout, e, effect);
    }
  }

  private static <T> List<T> parse(Path file, Function<String, Optional<T>> parser)
      throws IOException {
    List<T> messages = new ArrayList<>();
    // Each line is decoded by itself, so that the one with invalid bytes can be named.
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(StoreFiles.open(file), ISO_8859_1))) {
      int number = 0;
      for (String bytes = lines.readLine(); bytes != null; bytes = lines.readLine()) {
        String where = "line " + ++number;
        String line;
        try {
          line = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.getBytes(ISO_8859_1))).toString();
        } catch (CharacterCodingException e) {
          throw StoreErrors.unreadable(file, where + " is not valid UTF-8", e);
        }
        if (!line.replace("\uFEFF", "").isBlank()) {
          messages.add(
              parser
                  .apply(line)
                  .orElseThrow(
                      () -> StoreErrors.unreadable(file, where + " is not a message", null)));
        }
      }
    }
    return messages;
  }

  private static void checkSpelling(Family family) {
    if (family.isMisspelt()) {
      throw Checks.badArgument(
          "This file system does not tell the name "
              + Text.quoted(family.name())
              + " from that of another conversation.");
    }
  }

  /** The transcript of {@code a.events} would be the event log of {@code a}. */
  private static void checkTakesNoOthersFiles(Layout layout, String name) {
    if (!name.contains(".")) {
      return;
    }
    Ownership ownership = new Ownership(layout);
    Optional<String> other =
        Ownership.ownerBySuffix(name + Layout.TRANSCRIPT)
            .or(
                () ->
                    new FileNames(layout)
                        .extending(name).stream()
                            .filter(file -> Ownership.ownerBySuffix(file).isEmpty())
                            .flatMap(file -> ownership.ownerOf(file).stream())
                            .filter(owner -> owner.length() < name.length())
                            .findFirst());
    if (other.isPresent()) {
      throw Checks.badArgument(
          "The files of "
              + Text.quoted(name)
              + " could not be told from those of "
              + Text.quoted(other.get())
              + ". Choose another name.");
    }
  }

  private static SessionControlException notFound(String name) {
    return SessionControlException.of(
        Reason.NOT_FOUND, "The native store has no conversation " + Text.quoted(name) + ".");
  }
}
