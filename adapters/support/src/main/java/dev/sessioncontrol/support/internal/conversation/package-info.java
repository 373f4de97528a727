/**
 * What adapters share to read a conversation: records of any length, logs of them, and their
 * entries.
 */
@NullMarked
package dev.sessioncontrol.support.internal.conversation;

import org.jspecify.annotations.NullMarked;
