package dev.sessioncontrol.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.history.internal.Document;
import dev.sessioncontrol.history.internal.ExportFile;
import dev.sessioncontrol.history.internal.HtmlDocument;
import dev.sessioncontrol.history.internal.JsonLinesDocument;
import dev.sessioncontrol.history.internal.MarkdownDocument;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Saves a whole conversation, in memory that does not grow with it.
 *
 * <pre>{@code
 * List<Notice> missing = SessionExport.of(control, ref, Format.HTML).writeTo(Path.of("chat.html"));
 * }</pre>
 *
 * <p>An export holds all of {@link SessionControl#entries}, and so whatever secrets a tool printed.
 *
 * @since 0.2.0
 */
public final class SessionExport {
  /** The form of an export. Each is UTF-8. */
  public enum Format {
    /** CommonMark, with a heading for each entry. */
    MARKDOWN,
    /** One page that loads nothing and runs no script, with all but the messages folded. */
    HTML,
    /** A line with the format's version and the row, then one for each entry. Its text is exact. */
    JSON_LINES
  }

  private static final int MOST_NOTICES = 100;

  private final Supplier<SessionRow> row;
  private final Supplier<Stream<SessionEntry>> source;
  private final Format format;

  private SessionExport(
      Supplier<SessionRow> row, Supplier<Stream<SessionEntry>> source, Format format) {
    this.row = row;
    this.source = source;
    this.format = requireNonNull(format, "format");
  }

  /** Describes an export, and reads nothing yet. */
  public static SessionExport of(SessionControl control, SessionRef ref, Format format) {
    requireNonNull(control, "control");
    requireNonNull(ref, "ref");
    return new SessionExport(() -> find(control, ref), () -> control.entries(ref), format);
  }

  /**
   * Describes an export of a conversation as a backup holds it, without its children. Its harness
   * need not have it any longer.
   */
  public static SessionExport ofBackup(
      SessionControl control, SessionBackup backup, Format format) {
    requireNonNull(control, "control");
    requireNonNull(backup, "backup");
    return new SessionExport(backup::row, () -> control.backupEntries(backup), format);
  }

  /**
   * Writes the export to a stream, which is flushed and left open.
   *
   * @return the first 100 notices of what could not be read whole. The export has each in its place
   * @throws SessionControlException as {@link SessionControl#entries} or {@link
   *     SessionControl#backupEntries} does
   */
  public List<Notice> writeTo(OutputStream out) throws IOException {
    try (Stream<SessionEntry> entries = source.get()) {
      Document document = document(new BufferedOutputStream(out, 64 * 1024));
      Set<Notice> notices = new LinkedHashSet<>();
      document.begin(row.get());
      for (Iterator<SessionEntry> each = entries.iterator(); each.hasNext(); ) {
        SessionEntry entry = each.next();
        document.add(entry);
        entry.notice().filter(notice -> notices.size() < MOST_NOTICES).ifPresent(notices::add);
      }
      document.end();
      return List.copyOf(notices);
    }
  }

  /**
   * Writes the export to a file for its owner alone. The file appears, or is replaced, only once
   * the export is whole.
   *
   * @throws SessionControlException also {@code BAD_ARGUMENT} for a file that may be a harness's
   *     own, or a backup
   */
  public List<Notice> writeTo(Path file) throws IOException {
    List<Notice> notices = new ArrayList<>();
    ExportFile.write(file, out -> notices.addAll(writeTo(out)));
    return List.copyOf(notices);
  }

  private static SessionRow find(SessionControl control, SessionRef ref) {
    return control
        .find(ref)
        .orElseThrow(
            () -> SessionControlException.of(Reason.NOT_FOUND, ref + " is no longer there."));
  }

  private Document document(OutputStream out) {
    return switch (format) {
      case MARKDOWN -> new MarkdownDocument(text(out));
      case HTML -> new HtmlDocument(text(out));
      case JSON_LINES -> new JsonLinesDocument(out);
    };
  }

  /** Without a buffer of its own, a writer would copy a long text whole. */
  private static Writer text(OutputStream out) {
    return new BufferedWriter(new OutputStreamWriter(out, UTF_8));
  }
}
