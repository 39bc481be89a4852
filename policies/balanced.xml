<?xml version="1.0" encoding="UTF-8"?>
<!-- The recommended policy: gives up memory for as long as that costs little time. See docs/heap.md. -->
<policy name="balanced" version="1">
  <heap strategy="balanced" trim="2s"/>
</policy>
