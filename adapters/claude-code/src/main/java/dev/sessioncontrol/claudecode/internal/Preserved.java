package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;

/**
 * The messages that a compaction left as they were.
 *
 * @param anchor the record that they follow in what the model is sent
 * @param ids oldest first. Older releases name only the first and the last
 */
record Preserved(String anchor, List<String> ids) {
  static Preserved by(Link boundary) {
    JsonNode messages = boundary.json().at("/compactMetadata/preservedMessages");
    JsonNode segment = boundary.json().at("/compactMetadata/preservedSegment");
    Stream<JsonNode> ids =
        messages.isObject()
            ? messages.path("uuids").valueStream()
            : Stream.of(segment.path("headUuid"), segment.path("tailUuid"));
    return new Preserved(
        (messages.isObject() ? messages : segment).path("anchorUuid").asText(""),
        ids.filter(JsonNode::isTextual).map(JsonNode::textValue).toList());
  }
}
