<negotiation_template>
  <utility_space number_of_issues="4">
    <objective index="0" name="party" type="objective">
      <issue index="1" name="venue" type="discrete">
        <item index="1" value="barn"/>
        <item index="2" value="hotel"/>
        <item index="3" value="riverboat"/>
      </issue>
      <issue index="2" name="menu" type="discrete">
        <item index="1" value="buffet"/>
        <item index="2" value="banquet"/>
        <item index="3" value="barbecue"/>
      </issue>
      <issue index="3" name="music" type="discrete">
        <item index="1" value="none"/>
        <item index="2" value="DJ"/>
        <item index="3" value="live band"/>
      </issue>
      <issue index="4" name="fee" type="integer" lowerbound="40" upperbound="60"/>
    </objective>
  </utility_space>
</negotiation_template>
