package dev.sessioncontrol.support.internal.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Function;

/**
 * Sifts the text that a reader makes by joining the parts of a JSON list with nothing between them.
 * A word may then lie in several parts, and no seam shows that, since all lists look alike. This
 * walks the JSON, so it is for files in which the {@link Sieve} alone found nothing. Immutable.
 */
public final class JoinedParts {
  /** Text that is longer is not held in memory, and may hold the phrase. */
  private static final int LONGEST = 1024 * 1024;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(StreamReadConstraints.builder().maxStringLength(LONGEST).build())
          .build();

  private final Set<String> lists;
  private final RecordKeys partKeys;
  private final Function<JsonNode, String> textOfPart;

  /**
   * Takes what the reader joins.
   *
   * @param lists the keys of such lists, at any depth
   * @param partKeys the keys of a part that its text depends on, with spaces between them
   */
  public JoinedParts(Set<String> lists, String partKeys, Function<JsonNode, String> textOfPart) {
    this.lists = lists;
    this.partKeys = RecordKeys.of(partKeys, "");
    this.textOfPart = textOfPart;
  }

  /** Looks through one JSON value or many. A damaged file is left to the reader, which names it. */
  public boolean mayHold(Path file, Sieve sieve, Scan scan) {
    try (InputStream bytes = StoreFiles.open(file);
        JsonParser parser = JSON.createParser(bytes)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.START_ARRAY) {
          scan.deadline().check("reading a conversation");
          String key = parser.currentName();
          if (key != null && lists.contains(key) && listMayHold(parser, sieve)) {
            return true;
          }
        }
      }
      return false;
    } catch (JsonProcessingException | CharConversionException e) {
      return true;
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  private boolean listMayHold(JsonParser parser, Sieve sieve) throws IOException {
    StringBuilder joined = new StringBuilder();
    int parts = 0;
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      joined.append(textOfPart.apply(Json.read(parser, partKeys)));
      parts++;
      if (joined.length() > LONGEST) {
        return true;
      }
    }
    return parts > 1 && sieve.mayBeIn(new ByteArrayInputStream(joined.toString().getBytes(UTF_8)));
  }
}
