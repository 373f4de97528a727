/** What adapters share to copy a conversation's files, and to put them back. */
@NullMarked
package dev.sessioncontrol.support.internal.backup;

import org.jspecify.annotations.NullMarked;
