package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a conversation and its children, in one zip file.
 *
 * @since 0.2.0
 */
public final class SessionBackup {
  private record Fields(
      String id, String path, long sizeBytes, Instant createdAt, SessionRow row) {}

  private final Fields fields;

  private SessionBackup(Fields fields) {
    this.fields = fields;
  }

  /**
   * Describes a backup, whose file has this path and size in bytes. It reads and writes nothing:
   * {@link SessionControl#backup} makes a real one.
   */
  public static SessionBackup of(
      String id, String path, long sizeBytes, Instant createdAt, SessionRow row) {
    return new SessionBackup(
        new Fields(
            requireNonNull(id, "id"),
            requireNonNull(path, "path"),
            sizeBytes,
            requireNonNull(createdAt, "createdAt"),
            requireNonNull(row, "row")));
  }

  /** Returns the name by which a restore asks for it: that of its file, without {@code .zip}. */
  public String id() {
    return fields.id;
  }

  /** Returns where the file is, on the machine that has the conversation. */
  public String path() {
    return fields.path;
  }

  /** Returns the size of the file. */
  public long sizeBytes() {
    return fields.sizeBytes;
  }

  public Instant createdAt() {
    return fields.createdAt;
  }

  /** Returns the conversation as it was when it was copied. */
  public SessionRow row() {
    return fields.row;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SessionBackup that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "SessionBackup[" + id() + " of " + row().ref() + "]";
  }
}
