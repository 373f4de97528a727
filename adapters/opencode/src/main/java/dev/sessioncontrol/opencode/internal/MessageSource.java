package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Fetches the messages that one engine made in a session, a window at a time. */
interface MessageSource {
  /** The name of the window that has the newest message. */
  String NEWEST = "";

  /**
   * A place from which a reading can go on.
   *
   * @param message the id to go on to from the window's start, or empty for its first
   */
  record Place(String window, String message) {}

  /**
   * A message that has not been parsed yet.
   *
   * @param size at most how many bytes it has
   */
  record Message(String id, long time, Place place, long size, StoredRecord.Parser parser) {}

  /** Some messages, newest first, and the name of the window before them. */
  record Window(List<Message> messages, @Nullable String older) {}

  Engine engine();

  Window window(String name);

  /** Returns the place of a message, or nothing if it is known not to be this engine's. */
  Optional<Place> placeOf(String id);
}
