package com.example.notes;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Trace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the files of Notes. Only a file that certainly is not there counts as absent. */
record NotesStore(Path home) {
  private static final List<String> PARTS = List.of("title", "log");

  /** Returns the name of every file, less its extension. */
  Set<String> ids() {
    Set<String> ids = new HashSet<>();
    for (Trace.Place place : Trace.Place.values()) {
      try (Stream<Path> files = Files.list(folder(place))) {
        files.forEach(file -> ids.add(file.getFileName().toString().replaceFirst("\\..*", "")));
      } catch (NoSuchFileException e) {
        // Notes makes a folder when it first needs it.
      } catch (IOException | UncheckedIOException e) {
        throw unreadable(folder(place), e);
      }
    }
    return ids;
  }

  /** Returns what is stored of a conversation, for as long as any part of it is. */
  Optional<Observation> observe(SessionRef ref) {
    List<Trace> traces = new ArrayList<>();
    Instant updatedAt = Instant.EPOCH;
    String title = "";
    for (Trace.Place place : Trace.Place.values()) {
      for (String part : PARTS) {
        Path file = file(place, ref, part);
        Optional<Instant> modified = modified(file);
        if (modified.isPresent()) {
          traces.add(Trace.of(part, place, "in " + folder(place).getFileName()));
          updatedAt = Collections.max(List.of(updatedAt, modified.get()));
          title = part.equals("title") ? read(file) : title;
        }
      }
    }
    if (traces.isEmpty()) {
      return Optional.empty();
    }
    SessionRow row =
        SessionRow.builder(ref, updatedAt)
            .title(title)
            .archived(traces.stream().allMatch(trace -> trace.place() == Trace.Place.ARCHIVED))
            .build();
    return Optional.of(
        Observation.builder(Observation.Role.TARGET, row)
            .traces(traces)
            .storedTitle(title)
            .build());
  }

  Optional<Path> log(SessionRef ref) {
    return Arrays.stream(Trace.Place.values())
        .map(place -> file(place, ref, "log"))
        .filter(file -> modified(file).isPresent())
        .findFirst();
  }

  static SessionControlException unreadable(Path path, Exception cause) {
    return SessionControlException.builder(
            Reason.STORE_UNREADABLE, "Cannot read " + path + ": " + cause)
        .cause(cause)
        .build();
  }

  private Path folder(Trace.Place place) {
    return home.resolve(place == Trace.Place.ACTIVE ? "active" : "archived");
  }

  private Path file(Trace.Place place, SessionRef ref, String part) {
    return folder(place).resolve(ref.id() + "." + part);
  }

  private static Optional<Instant> modified(Path file) {
    try {
      // Without toRealPath, JDK 25 takes a path that leads through a file for absent.
      return Optional.of(Files.getLastModifiedTime(file.toRealPath()).toInstant());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }
}
