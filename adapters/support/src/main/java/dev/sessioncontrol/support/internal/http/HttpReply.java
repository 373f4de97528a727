package dev.sessioncontrol.support.internal.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import okhttp3.Headers;

/** A server's answer. */
public final class HttpReply {
  private final int status;
  private final Headers headers;
  private final JsonNode json;

  /** Is asked for the JSON only if the answer claims to be that. */
  interface Body {
    JsonNode parse() throws IOException;
  }

  HttpReply(int status, Headers headers, Body body) throws IOException {
    this.status = status;
    this.headers = headers;
    this.json = contentType().equals("application/json") ? body.parse() : MissingNode.getInstance();
  }

  public int status() {
    return status;
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(headers.get(name));
  }

  /** Returns the media type, without its parameters. */
  public String contentType() {
    return header("Content-Type")
        .orElse("")
        .replaceFirst(";.*", "")
        .strip()
        .toLowerCase(Locale.ROOT);
  }

  /** Returns the body, or a missing node unless it both claims to be JSON and is. */
  public JsonNode json() {
    return json;
  }

  /** Returns whether this is a 2xx with JSON. A web app's catch-all page is not. */
  public boolean isJsonSuccess() {
    return status / 100 == 2 && !json.isMissingNode();
  }
}
