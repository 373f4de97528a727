package dev.sessioncontrol.nativestore.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.internal.ShellWords;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** Describes a store that could not be changed. */
final class WriteErrors {
  private WriteErrors() {}

  static SessionControlException cannotWrite(Layout layout, IOException cause, Effect effect) {
    return SessionControlException.builder(
            Thread.currentThread().isInterrupted() ? Reason.CANCELLED : Reason.DOOR_FAILED,
            describe(layout, cause))
        .effect(effect)
        .cause(cause)
        .build();
  }

  private static String describe(Layout layout, IOException cause) {
    Path place = layout.root();
    String why = FileErrors.why(cause);
    String advice = "";
    if (cause instanceof CharacterCodingException) {
      why = "the text has half of a surrogate pair, which UTF-8 cannot hold";
    } else if (cause instanceof AccessDeniedException denied && denied.getFile() != null) {
      place = closedTo(denied);
      advice = howToGiveBack(place, layout.root());
    } else if (cause instanceof FileSystemException failure && failure.getFile() != null) {
      place = Path.of(failure.getFile());
    }
    return (Files.isDirectory(place) ? "Cannot write in " : "Cannot write ")
        + place
        + ": "
        + why
        + "."
        + advice;
  }

  /** Returns what refused: the folder at either end of a move, or else the file itself. */
  private static Path closedTo(AccessDeniedException denied) {
    return Stream.of(denied.getFile(), denied.getOtherFile())
        .filter(Objects::nonNull)
        .map(file -> Path.of(file).getParent())
        .filter(folder -> folder != null && !Files.isWritable(folder))
        .findFirst()
        .orElse(Path.of(denied.getFile()));
  }

  /** Returns the command that mends a part of a store that is not its owner's, or else nothing. */
  private static String howToGiveBack(Path part, Path store) {
    try {
      String holder = Files.getOwner(part).getName();
      String owner = Files.getOwner(store).getName();
      return holder.equals(owner)
          ? ""
          : " It belongs to %s. To give it back, run `chown -R %s %s` as root."
              .formatted(holder, ShellWords.quote(owner), ShellWords.quote(store.toString()));
    } catch (IOException e) {
      return "";
    }
  }
}
